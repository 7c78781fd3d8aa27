//! The shader manager: named WGSL programs, which users' files can replace while the window runs. A program with a
//! fault says where it is, and the last good one goes on.

mod source;

pub(crate) use source::{SHADERS, stray_shaders};

use super::Gpu;
use super::pipeline::{Pass, Program, Targets};
use crate::InputError;
use crate::avatar::ShaderChoice;
use source::{Part, path_of};
use std::path::{Path, PathBuf};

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
    folder: Option<PathBuf>,
    entries: Vec<Entry>,
}

impl ShaderManager {
    /// A file `NAME.wgsl` in `folder` takes the place of the shader of that name.
    pub fn new(targets: Targets, folder: Option<&Path>) -> Self {
        Self { targets, folder: folder.map(Into::into), entries: Vec::new() }
    }

    /// If the user's text has a fault, it starts as the program that came with Throng or with its representation.
    pub fn add(&mut self, gpu: &Gpu, program: Program) -> ProgramId {
        if let Some(known) = self.entries.iter().position(|entry| entry.program == program) {
            return ProgramId(known);
        }
        let mut entry = Entry { program, parts: Vec::new(), pipelines: Vec::new(), fault: None };
        entry.fault = entry.update(gpu, &self.targets, self.folder.as_deref(), true).err();
        if entry.fault.is_some() {
            // If that has a fault too, nothing is drawn until the user's is mended.
            let _ = entry.update(gpu, &self.targets, None, false);
        }
        self.entries.push(entry);
        ProgramId(self.entries.len() - 1)
    }

    /// Takes up the files that have changed.
    pub fn reload(&mut self, gpu: &Gpu) {
        for entry in &mut self.entries {
            entry.fault = entry.update(gpu, &self.targets, self.folder.as_deref(), true).err();
        }
    }

    /// Those that a reload would look at, whether they are there or not.
    pub fn files(&self) -> Vec<PathBuf> {
        let shaders = self.entries.iter().flat_map(|entry| entry.shaders(true));
        let mut files = Vec::from_iter(shaders.filter_map(|shader| path_of(&shader.name, self.folder.as_deref())));
        files.sort();
        files.dedup();
        files
    }

    pub fn fault(&self) -> Option<&InputError> {
        self.entries.iter().find_map(|entry| entry.fault.as_ref())
    }

    pub fn pipeline(&self, ProgramId(number): ProgramId, pass: Pass) -> Option<&wgpu::RenderPipeline> {
        let Entry { program, pipelines, .. } = &self.entries[number];
        pipelines.get(program.passes.iter().position(|&other| other == pass)?)
    }
}

impl Entry {
    fn shaders(&self, may_swap: bool) -> impl Iterator<Item = ShaderChoice> {
        let named = |name: &str| ShaderChoice { name: name.into(), source: None };
        let own = self.program.swapped_for.as_deref().filter(|_| may_swap).map_or(self.program.shader.clone(), named);
        self.program.preludes.iter().copied().map(named).chain([own])
    }

    fn update(
        &mut self,
        gpu: &Gpu,
        targets: &Targets,
        folder: Option<&Path>,
        may_swap: bool,
    ) -> Result<(), InputError> {
        let parts = self.shaders(may_swap).map(|shader| Part::find(&shader, folder)).collect::<Result<Vec<_>, _>>()?;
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
