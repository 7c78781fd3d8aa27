use crate::raster::{Raster, as_numbers};
use crate::render::Gpu;
use egui::{Color32, ColorImage};

#[test]
fn it_paints_what_the_gpu_does() {
    let (gpu, size) = (Gpu::new(&Gpu::instance(), None).unwrap(), [384, 256]);
    for pixels_per_point in [1.0, 1.5] {
        let context = egui::Context::default();
        let picture = context.load_texture("", ColorImage::example(), Default::default());
        let mut input = egui::RawInput::default();
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(pixels_per_point);
        let mut output = context.run_ui(input, |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.add(egui::Slider::new(&mut 0.3, 0.0..=1.0).text("Größe 🔔"));
                ui.add(
                    egui::Image::new(&picture)
                        .fit_to_exact_size([170.0, 85.0].into())
                        .rotate(0.1, egui::Vec2::splat(0.5)),
                );
                ui.painter_at(ui.min_rect()).circle_filled([20.0, 90.0].into(), 45.0, Color32::RED.gamma_multiply(0.5));
            });
        });
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let (mut raster, mut peer) =
            (Raster::default(), egui_wgpu::Renderer::new(&gpu.device, format, Default::default()));
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| raster.update_texture(id, delta));
            deltas.iter().for_each(|delta| peer.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        let shapes = context.tessellate(output.shapes, pixels_per_point);
        raster.paint(size.map(|it| it as usize), &shapes, pixels_per_point);
        let target = gpu.target(size.into(), format, 1, wgpu::TextureUsages::COPY_SRC);
        super::paint_on_gpu(&gpu, &mut peer, &target, &shapes, pixels_per_point);

        let expected: Vec<Color32> = gpu.read_texture(target.texture()).unwrap();
        let misses = raster
            .pixels
            .iter()
            .zip(&expected)
            .filter(|(a, b)| (as_numbers(**a) - as_numbers(**b)).abs().max_element() > 8.0);
        assert!(expected.iter().filter(|it| **it != Color32::BLACK).count() > 15_000);
        assert!(misses.clone().count() < 20, "{} pixels differ at {pixels_per_point}", misses.count());
    }
}
