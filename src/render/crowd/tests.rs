use super::reference::Reference;
use super::*;
use crate::anim::testing::{Variant, built_in, sample};
use crate::anim::{Clip, KEYFRAMES, Pose, Role, Source};
use crate::avatar::Avatar;
use crate::avatar::recipe::Recipe;
use crate::render::lighting::Lighting;
use crate::render::pipeline::Targets;
use crate::render::{Camera, Picture};
use crate::scenario::scenery::Viewpoint;
use crate::scenario::{ScenarioLoader, usual_detail};
use glam::{DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use serde_json::json;

const SIDE: u32 = 256;
/// Puts each vertex on a pixel of its own, whose colour is where skinned.wgsl has it.
const PROBE: &str = "
struct Probed { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) position: vec3f }
@vertex fn probe(in: Vertex, instance: Instance, @builtin(vertex_index) number: u32) -> Probed {
    let person = person_of(instance);
    let pixel = (vec2f(f32(number % 256u), f32(number / 256u)) + 0.5) / 128.0 - 1.0;
    return Probed(vec4f(pixel, 0.0, 1.0), surface(in, person, skin(in, person)).position);
}
@fragment fn note(in: Probed) -> @location(0) vec4u { return bitcast<vec4u>(vec4f(in.position, 1.0)); }";
const STANCE: Stance = Stance { position: Vec3::new(31.0, -12.0, 0.5), facing: Vec2::new(-0.6, 0.8), scale: 1.04 };

/// An avatar's full mesh on the GPU.
struct Probe {
    gpu: Gpu,
    avatar: Avatar,
    look: GpuLook,
    lighting: Lighting,
    pipeline: wgpu::RenderPipeline,
}

impl Probe {
    fn new(source: &Source, clips: Vec<(Role, String)>) -> Self {
        let gpu = Gpu::new(&Gpu::instance(), None).unwrap();
        let mut recipe = Recipe::new(String::new(), source.clone(), usual_detail(&Default::default()).unwrap());
        recipe.detail.levels.truncate(1);
        recipe.fit.clips = clips;
        let (avatar, layout, view_layouts) =
            (Avatar::load(&recipe, &[]).unwrap(), GpuLook::layout(&gpu), Lighting::layouts(&gpu));
        let (lighting, layouts) = (Lighting::new(&gpu, &view_layouts, 1), [Some(&view_layouts[0]), Some(&layout)]);
        let preludes: String = crate::render::SHADERS[..3].iter().map(|&(_, text)| text).collect();
        let (module, descriptor) = (
            &gpu.shader(&(preludes + PROBE)),
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &layouts, ..Default::default() },
        );
        let targets = &[Some(wgpu::TextureFormat::Rgba32Uint.into())];
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&gpu.device.create_pipeline_layout(&descriptor)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: looks::BUFFERS,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let mut shaders = ShaderManager::new(Targets { samples: 1, view_layouts }, Default::default());
        let look = GpuLook::of_avatar(&gpu, &mut shaders, &layout, &avatar).unwrap().remove(0);
        Self { gpu, avatar, look, lighting, pipeline }
    }

    fn points(&self, pose: Pose) -> Vec<DVec3> {
        let (gpu, figure) = (&self.gpu, Figure { pose, seat: 0, scale: 1.0, dice: 0, avatar: 0, animation_level: 0 });
        let instance = gpu.buffer("", wgpu::BufferUsages::VERTEX, &[Instance::new(&figure, STANCE, 0, 0)]);
        let view = &gpu.target(UVec2::splat(SIDE), wgpu::TextureFormat::Rgba32Uint, 1, wgpu::TextureUsages::COPY_SRC);
        let colour =
            wgpu::RenderPassColorAttachment { view, resolve_target: None, depth_slice: None, ops: Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            ..Default::default()
        });
        let count = self.avatar.levels[0].look.vertices.len();
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.lighting.maps[0].view.group, &[]);
        pass.set_bind_group(1, &self.look.group, &[]);
        pass.set_vertex_buffer(0, instance.slice(..));
        pass.set_vertex_buffer(1, self.look.vertices.slice(..));
        pass.draw(0..count as u32, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        let texels = gpu.read_texture::<Vec4>(view.texture()).unwrap();
        let points = Vec::from_iter(texels.iter().filter(|it| it.w == 1.0).map(|it| it.truncate().as_dvec3()));
        assert_eq!(points.len(), count);
        points
    }

    /// Where the reference has the vertices at a keyframe, once they are in the character's space and then the world.
    fn expected(&self, reference: &Reference, clip: &Clip, keyframe: usize) -> Vec<DVec3> {
        let character = &self.avatar.character;
        let number = character.clip_names.iter().position(|name| name == clip.name()).unwrap();
        let (scale, turn) = (
            f64::from(character.height() / character.file_height),
            glam::DQuat::from_rotation_z(-f64::from(character.facing)),
        );
        let points = Vec::from_iter(
            reference.points(number, clip.file_phases[keyframe]).iter().map(|it| turn * it.zxy() * scale),
        );
        // The import also puts the body on the ground and on the spot, which other tests look at.
        let baked = character.posed(character.vertices(), clip, keyframe as f32 / KEYFRAMES as f32);
        let shift = baked.iter().fold(Vec3::MAX, |min, it| min.min(it.position)).as_dvec3()
            - points.iter().fold(DVec3::MAX, |min, it| min.min(*it));
        let placed = |it: DVec3| STANCE.facing.as_dvec2().rotate(it.truncate()).extend(it.z) * f64::from(STANCE.scale);
        points.iter().map(|it| STANCE.position.as_dvec3() + placed(it + shift)).collect()
    }
}

/// The furthest that a point of either set is from the other set.
fn distance_between(a: &[DVec3], b: &[DVec3]) -> f64 {
    let one_way = |from: &[DVec3], to: &[DVec3]| {
        let tree = rstar::RTree::bulk_load(to.iter().map(|point| point.to_array()).collect());
        from.iter()
            .map(|it| it.distance(DVec3::from(*tree.nearest_neighbor(it.to_array()).unwrap())))
            .fold(0.0, f64::max)
    };
    one_way(a, b).max(one_way(b, a))
}

/// At a keyframe of each clip, and between two keyframes of each of two clips.
fn assert_skins_within_a_millimetre(source: &Source, clips: Vec<(Role, String)>) {
    let (probe, reference) = (Probe::new(source, clips), Reference::open(source));
    let character = &probe.avatar.character;
    let clips = Vec::from_iter(
        character.animations().clips().iter().filter(|it| character.clip_names.iter().any(|name| name == it.name())),
    );
    let mix = |a: Vec<DVec3>, b: Vec<DVec3>, share: f64| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a.lerp(b, share)));
    let between = |clip, keyframe, share| {
        mix(probe.expected(&reference, clip, keyframe), probe.expected(&reference, clip, keyframe + 1), share)
    };
    let (mut pose, mut worst) = (Pose::default(), 0_f64);
    for (&clip, &other) in clips.iter().zip(clips.iter().cycle().skip(1)) {
        pose.show(clip, 37.0 / KEYFRAMES as f32);
        worst = worst.max(distance_between(&probe.points(pose), &probe.expected(&reference, clip, 37)));
        pose.show(clip, 90.3 / KEYFRAMES as f32);
        pose.mix_in(other, 11.8 / KEYFRAMES as f32, 0.65);
        worst = worst
            .max(distance_between(&probe.points(pose), &mix(between(clip, 90, 0.3), between(other, 11, 0.8), 0.65)));
    }
    println!("{source}: {:.3} mm in {} clips", 1000.0 * worst, clips.len());
    assert!(worst < 0.001 && !clips.is_empty(), "{source}: {worst} m");
}

#[test]
fn the_gpu_skins_as_the_reference_does() {
    assert_skins_within_a_millimetre(&built_in("woman-dress"), Vec::new());
}

#[test]
fn so_it_does_with_eight_weights() {
    let (mut variant, folder) = (Variant::of("man"), tempfile::tempdir().unwrap());
    for primitive in 0..variant.primitives().len() {
        let positions = variant.primitives()[primitive]["attributes"]["POSITION"].as_u64().unwrap() as usize;
        let count = variant.json["accessors"][positions]["count"].as_u64().unwrap() as usize;
        let joints = variant.accessor(&[3, 9, 14, 20].repeat(count), count, "VEC4", 5121);
        let weights =
            variant.accessor(bytemuck::cast_slice(&[0.02_f32, 0.1, 0.01, 0.05].repeat(count)), count, "VEC4", 5126);
        let attributes = &mut variant.primitives()[primitive]["attributes"];
        (attributes["JOINTS_1"], attributes["WEIGHTS_1"]) = (json!(joints), json!(weights));
    }
    assert_skins_within_a_millimetre(&variant.save(&folder), Vec::new());
}

/// Draws one man from each of some distances in turn.
fn film<const N: usize, T>(
    settings: &str,
    distances: [f32; N],
    mut after: impl FnMut(&Gpu, &mut Picture<'_>, &Shot<'_>) -> T,
) -> [T; N] {
    let text =
        format!("world.walkable = [-9, -9, 9, 9]\ncrowd = {{ positions = [[0, 0]], avatar = 'man' }}\n{settings}");
    let (scenario, gpu) = (ScenarioLoader::new().parse(&text).unwrap(), Gpu::new(&Gpu::instance(), None).unwrap());
    let (cast, snapshot) = (Cast::load(&scenario.casting).unwrap(), scenario.simulation().snapshot());
    let mut picture = Picture::new(&gpu, UVec2::splat(64), &scenario, cast.into()).unwrap();
    distances.map(|distance| {
        let camera = Camera::from(Viewpoint { from: Vec3::new(0.0, -0.8, 0.6) * distance, at: Vec3::Z * 0.01 });
        let shot = Shot::new(&camera, &scenario.rendering, &snapshot, 0.0);
        picture.draw(&shot).unwrap();
        after(&gpu, &mut picture, &shot)
    })
}

#[test]
fn someone_keeps_their_level_until_a_tenth_beyond_its_reach() {
    let settings = "render.levels = [{ name = 'cube', within = 10 }, { name = 'cylinder', within = 50 }, 'dot']";
    let levels = film(settings, [10.5, 9.9, 10.9, 11.1, 10.1, 60.0, 51.0, 9.0], |gpu, picture, shot| {
        picture.renderer.census(gpu, shot.snapshot).unwrap().per_level.iter().position(|&count| count == 1).unwrap()
    });
    assert_eq!(levels, [1, 0, 0, 1, 1, 2, 2, 0]);
}

#[test]
fn a_bad_shader_names_its_line_while_the_last_good_one_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let own = crate::render::SHADERS.iter().find(|(file, _)| *file == "skinned.wgsl").unwrap().1;
    let green = own.replace("albedo_of(in)", "vec3f(0.0, 1.0, 0.0)");
    let misfit = green.replace("in: Surface,", "in: Surface, @location(9) more: f32,");
    let mut saves = [&green, "\n\nfn vertex( {", &misfit, own].into_iter();
    let settings = format!("render = {{ levels = 'skinned', shaders = {:?} }}", folder.path());
    let [green, broken, misfit, mended] = film(&settings, [5.0; 4], |gpu, picture, shot| {
        std::fs::write(folder.path().join("skinned.wgsl"), saves.next().unwrap()).unwrap();
        picture.renderer.reload_shaders(gpu);
        picture.draw(shot).unwrap();
        let greens = picture.read().unwrap().pixels().filter(|pixel| pixel[1] > 150 && pixel[0] < 40).count();
        (greens, picture.renderer.shader_fault().map(ToString::to_string))
    });
    assert!(green.0 > 20 && green.1.is_none() && mended == (0, None), "{green:?} {mended:?}");
    assert!(broken.0 == green.0 && broken.1.as_ref().unwrap().contains("skinned.wgsl:3:12: expected"), "{broken:?}");
    assert!(misfit.0 == green.0 && misfit.1.as_ref().unwrap().contains("Location[9]"), "{misfit:?}");
}

mod with_data {
    use super::*;

    #[test]
    #[ignore = "needs the test data"]
    fn the_gpu_skins_other_peoples_characters_as_the_reference_does() {
        let glb = [
            "knight",
            "mannequiny",
            "kenney_soldier",
            "robot_expressive",
            "cesium_man",
            "rigged_figure",
            "rigged_simple",
            "fox",
        ];
        let files = glb
            .map(|name| format!("{name}.glb"))
            .into_iter()
            .chain(["mannequin.gltf".into(), "simple_skin.gltf".into()]);
        files.for_each(|file| assert_skins_within_a_millimetre(&sample(&file), Vec::new()));
        let samplers = sample("interpolation_test.glb");
        let all = crate::anim::testing::open(&samplers).clip_names.into_iter().map(|name| (Role::Other, name));
        assert_skins_within_a_millimetre(&samplers, all.collect());
    }
}
