//! Finds the text of a program, and checks it so that a fault names its file and line.

use crate::avatar::{Cast, ShaderChoice};
use crate::input::{InputError, has_extension, line_and_column, read_text, suggestion};
use crate::scenario::code::Code;
use crate::scenario::rendering::Rendering;
use std::path::{Path, PathBuf};
use wgpu::naga::{self, front::wgsl, valid};

macro_rules! shaders {
    ($($name:literal),*) => {
        [$((concat!($name, ".wgsl"), include_str!(concat!("../../../shaders/", $name, ".wgsl")))),*]
    };
}

/// Those that a file of the same name can take the place of.
pub(crate) const SHADERS: [(&str, &str); 16] = shaders!(
    "light", "instance", "person", "skinned", "rigid", "toon", "impostor", "dot", "blob", "scenery", "level",
    "objects", "sky", "fills", "lines", "badges"
);

/// One file of a program.
#[derive(Clone, PartialEq)]
pub(crate) struct Part {
    pub file: String,
    pub text: String,
    /// Whether `file` is a path, and not the name of a text that came with Throng or with the scenario.
    pub is_on_disk: bool,
}

/// Where users' shaders are.
#[derive(Default, PartialEq)]
pub(in crate::render) struct Library {
    pub folder: Option<PathBuf>,
    pub code: Code,
}

impl From<&Rendering> for Library {
    fn from(rendering: &Rendering) -> Self {
        Self { folder: rendering.shader_folder.clone(), code: rendering.code.clone() }
    }
}

/// Where a user's text for the shader of this name would be.
pub(super) fn path_of(name: &str, folder: Option<&Path>) -> Option<PathBuf> {
    if has_extension(Path::new(name), "wgsl") { Some(name.into()) } else { Some(folder?.join(format!("{name}.wgsl"))) }
}

/// A warning for each shader in the folder that no program is named after.
pub(crate) fn stray_shaders(folder: &Path, cast: &Cast) -> Vec<String> {
    let levels = cast.avatars.iter().flat_map(|avatar| &avatar.levels);
    let own = levels.flat_map(|level| level.shader.iter().chain([&level.look.shader.name]));
    let mut known =
        Vec::from_iter(own.filter_map(|name| Some(path_of(name, Some(folder))?.file_name()?.to_str()?.to_owned())));
    known.extend(SHADERS.map(|(file, _)| file.into()));
    let files = folder.read_dir().into_iter().flatten().flatten().filter(|file| has_extension(&file.path(), "wgsl"));
    let warning = |file: std::fs::DirEntry| {
        let name = file.file_name().to_string_lossy().into_owned();
        let advice = suggestion(&name, SHADERS.map(|(file, _)| file));
        (!known.contains(&name)).then(|| format!("{}: it replaces no shader; {advice}", file.path().display()))
    };
    files.filter_map(warning).collect()
}

impl Part {
    /// From the user's file if there is one, or else as it came with the scenario, its representation or Throng.
    pub(super) fn find(ShaderChoice { name, source }: &ShaderChoice, library: &Library) -> Result<Self, InputError> {
        let (path, is_a_path) = (path_of(name, library.folder.as_deref()), has_extension(Path::new(name), "wgsl"));
        let own_name = Path::new(name).file_name().filter(|_| is_a_path).map(|it| it.to_string_lossy().into_owned());
        let file = own_name.unwrap_or_else(|| format!("{name}.wgsl"));
        let carried = library.code.get(&file);
        if let Some(path) = path.filter(|path| path.exists() || is_a_path && carried.is_none()) {
            return Ok(Self { file: path.display().to_string(), text: read_text(&path)?, is_on_disk: true });
        }
        let built_in = SHADERS.iter().find(|(other, _)| other.eq_ignore_ascii_case(&file)).map(|&(_, text)| text);
        let text = carried.or(source.as_ref()).map(String::as_str).or(built_in).ok_or_else(|| {
            let advice = suggestion(name, ["skinned", "rigid", "toon"]);
            InputError::new(
                &file,
                format!("there is no such shader, built in or in the folder `render.shaders`; {advice}"),
            )
        })?;
        Ok(Self { file, text: text.into(), is_on_disk: false })
    }
}

/// The parts as one text, and the names of its entry points.
pub(super) fn check(parts: &[Part]) -> Result<(String, Vec<String>), InputError> {
    let whole: String = parts.iter().flat_map(|part| [&part.text, "\n"]).collect();
    let fault = |span: Option<naga::Span>, cause: String| {
        let mut offset = span.and_then(|span| span.to_range()).map(|range| range.start);
        for Part { file, text, .. } in parts {
            if let Some(offset) = offset.filter(|&offset| offset <= text.len()) {
                let (line, column) = line_and_column(text, offset);
                return InputError::new(format!("{file}:{line}:{column}"), cause);
            }
            offset = offset.map(|offset| offset - text.len() - 1);
        }
        InputError::new(parts.last().map_or("", |part| &part.file), cause)
    };
    let module = wgsl::parse_str(&whole).map_err(|error| {
        // A name that is declared twice is labelled in both places, of which the user's is the later.
        let span = error.labels().map(|(span, _)| span).max_by_key(|span| span.to_range().map(|range| range.start));
        fault(span, error.message().into())
    })?;
    valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::default()).validate(&module).map_err(
        |error| {
            let span = error.spans().last().map(|(span, _)| *span);
            fault(span, format!("{:#}", anyhow::Error::new(error.into_inner())))
        },
    )?;
    Ok((whole, module.entry_points.into_iter().map(|entry| entry.name).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn program(names: &[&str]) -> Vec<Part> {
        names
            .iter()
            .map(|&name| Part::find(&ShaderChoice { name: name.into(), source: None }, &Library::default()).unwrap())
            .collect()
    }

    #[test]
    fn every_shader_is_valid() {
        for (file, _) in &SHADERS[3..] {
            let name = file.trim_end_matches(".wgsl");
            let preludes = if ["skinned", "rigid", "toon", "impostor", "dot", "blob"].contains(&name) { 3 } else { 1 };
            let parts = program(&[&["light", "instance", "person"][..preludes], &[name]].concat());
            assert!(check(&parts).unwrap_or_else(|error| panic!("{error}")).1.contains(&"fragment".into()));
        }
    }

    #[test]
    fn a_fault_names_its_own_file_and_line() {
        for (text, start) in [
            ("\n\nfn a() { let b = ; }", "mine.wgsl:3:18: expected expression"),
            ("\r\nfn a() -> f32 {\r\n    return sunshine(1.0);\r\n}", "mine.wgsl:3:"),
            ("\nfn shade() {}", "mine.wgsl:2:4: redefinition of `shade`"),
        ] {
            let parts =
                [program(&["light"]), vec![Part { file: "mine.wgsl".into(), text: text.into(), is_on_disk: true }]]
                    .concat();
            let message = check(&parts).unwrap_err().to_string();
            assert!(message.starts_with(start), "{message}");
        }
    }
}
