//! The shader manager: named WGSL programs, which users' files can replace while the window runs. A program with a
//! fault says where it is, and the last good one goes on.

mod source;

pub(super) use source::Library;
pub(crate) use source::{Part as ShaderPart, SHADERS, stray_shaders};

use super::Gpu;
use super::pipeline::{Pass, Program, Targets};
use crate::InputError;
use crate::avatar::ShaderChoice;
use source::{Part, path_of};
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub(super) struct ProgramId(usize);

struct Entry {
    program: Program,
    /// What its pipelines were made from, and one of them for each of its passes.
    parts: Vec<Part>,
    pipelines: Vec<wgpu::RenderPipeline>,
    fault: Option<InputError>,
}

pub(super) struct ShaderManager {
    pub targets: Targets,
    pub library: Library,
    /// A program that is retired leaves a gap, so that the others keep their numbers.
    entries: Vec<Option<Entry>>,
}

impl ShaderManager {
    /// A text `NAME.wgsl` in the `library` takes the place of the shader of that name.
    pub fn new(targets: Targets, library: Library) -> Self {
        Self { targets, library, entries: Vec::new() }
    }

    /// If the user's text has a fault, it starts as the program that came with Throng or with its representation.
    pub fn add(&mut self, gpu: &Gpu, program: Program) -> ProgramId {
        if let Some(known) = self.entries.iter().position(|it| it.as_ref().is_some_and(|it| it.program == program)) {
            return ProgramId(known);
        }
        let mut entry = Entry { program, parts: Vec::new(), pipelines: Vec::new(), fault: None };
        entry.fault = entry.update(gpu, &self.targets, &self.library, true).err();
        if entry.fault.is_some() {
            // If that has a fault too, nothing is drawn until the user's is mended.
            let _ = entry.update(gpu, &self.targets, &Library::default(), false);
        }
        self.entries.push(Some(entry));
        ProgramId(self.entries.len() - 1)
    }

    pub fn retire(&mut self, is_unused: impl Fn(&Program) -> bool) {
        self.entries.iter_mut().for_each(|entry| drop(entry.take_if(|entry| is_unused(&entry.program))));
    }

    /// Takes up the files that have changed.
    pub fn reload(&mut self, gpu: &Gpu) {
        for entry in self.entries.iter_mut().flatten() {
            entry.fault = entry.update(gpu, &self.targets, &self.library, true).err();
        }
    }

    /// Those that a reload would look at, whether they are there or not.
    pub fn files(&self) -> Vec<PathBuf> {
        let shaders = self.entries.iter().flatten().flat_map(|entry| entry.shaders(true));
        let mut files =
            Vec::from_iter(shaders.filter_map(|shader| path_of(&shader.name, self.library.folder.as_deref())));
        files.sort();
        files.dedup();
        files
    }

    /// The texts that its programs are made from, or would be if they had no faults.
    pub fn parts(&self) -> Vec<Part> {
        let mut shaders = Vec::from_iter(self.entries.iter().flatten().flat_map(|entry| entry.shaders(true)));
        shaders.sort_by(|a, b| a.name.cmp(&b.name));
        shaders.dedup();
        shaders.iter().filter_map(|shader| Part::find(shader, &self.library).ok()).collect()
    }

    pub fn fault(&self) -> Option<&InputError> {
        self.entries.iter().flatten().find_map(|entry| entry.fault.as_ref())
    }

    pub fn pipeline(&self, ProgramId(number): ProgramId, pass: Pass) -> Option<&wgpu::RenderPipeline> {
        let Entry { program, pipelines, .. } = self.entries[number].as_ref()?;
        pipelines.get(program.passes.iter().position(|&other| other == pass)?)
    }
}

impl Entry {
    fn shaders(&self, may_swap: bool) -> impl Iterator<Item = ShaderChoice> {
        let named = |name: &str| ShaderChoice { name: name.into(), source: None };
        let own = self.program.swapped_for.as_deref().filter(|_| may_swap).map_or(self.program.shader.clone(), named);
        self.program.preludes.iter().copied().map(named).chain([own])
    }

    fn update(&mut self, gpu: &Gpu, targets: &Targets, library: &Library, may_swap: bool) -> Result<(), InputError> {
        let parts = self.shaders(may_swap).map(|shader| Part::find(&shader, library)).collect::<Result<Vec<_>, _>>()?;
        if parts == self.parts {
            return Ok(());
        }
        let (text, entry_points) = source::check(&parts)?;
        let fault = |cause: String| InputError::new(parts.last().map_or("", |part| &part.file), cause);
        let has = |name: &&str| entry_points.iter().any(|other| other == name);
        let casts_shadow = self.program.passes.contains(&Pass::Shadows);
        if let Some(name) =
            ["vertex", "fragment"].into_iter().chain(casts_shadow.then_some("shadow")).find(|it| !has(it))
        {
            return Err(fault(format!("it needs an entry point named `{name}`")));
        }
        let scopes =
            [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal].map(|it| gpu.device.push_error_scope(it));
        let module = gpu.shader(&text);
        let pipeline = |&pass| {
            let fragment = match pass {
                Pass::Shadows => None,
                Pass::Occluders => Some("depth_only").filter(has),
                Pass::Picture => Some("fragment"),
            };
            targets.pipeline(gpu, &self.program, &module, fragment, pass)
        };
        let pipelines = self.program.passes.iter().map(pipeline).collect();
        let errors = Vec::from_iter(scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())));
        if let Some(error) = errors.first() {
            // The first four lines name only the call to wgpu.
            let words = Vec::from_iter(error.to_string().lines().skip(4).map(|line| line.trim().to_owned()));
            return Err(fault(format!(
                "it does not fit what Throng gives it: {}",
                words.join(": ").trim_end_matches([':', ' '])
            )));
        }
        (self.parts, self.pipelines) = (parts, pipelines);
        Ok(())
    }
}
