//! A crowd's `controller`: one from the registry, a script, or a list of them by distance from the focus.

use super::choice::{name_of, read_values};
use super::code::Code;
use super::field::Field;
use super::tree::Value;
use crate::Registry;
use crate::input::{InputError, has_extension};
use crate::script::{Listing, SCRIPT, ScriptFile};
use crate::sim::registry::{Chosen, DEFAULT_CONTROLLER};
use crate::sim::setup::Level;
use crate::sim::{AgentController, ParameterValues};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_LEVELS: usize = 16;
/// Their numbers have 16 bits, and the last is for those whom the user takes control of.
const MOST_CONTROLLERS: usize = u16::MAX as usize;

#[derive(Default)]
pub(super) struct Controllers {
    pub built: Vec<Arc<dyn AgentController>>,
    pub names: Vec<&'static str>,
    pub values: Vec<ParameterValues>,
    pub scripts: Vec<Arc<ScriptFile>>,
}

pub(super) struct ControllerReader<'a> {
    registry: &'a Registry,
    folder: &'a Path,
    code: &'a Code,
    crowds: &'a [&'a str],
    scripts: BTreeMap<PathBuf, Arc<ScriptFile>>,
    /// The number of each different choice: by its name or file, and the bits of its values.
    numbers: HashMap<(PathBuf, Vec<u64>), u16>,
    controllers: Controllers,
}

impl<'a> ControllerReader<'a> {
    /// Scripts are looked for in `folder`. `crowds` are the names that parameters can give.
    pub fn new(registry: &'a Registry, folder: &'a Path, code: &'a Code, crowds: &'a [&'a str]) -> Self {
        let (scripts, numbers, controllers) = Default::default();
        Self { registry, folder, code, crowds, scripts, numbers, controllers }
    }

    pub fn finish(self) -> Controllers {
        Controllers { scripts: self.scripts.into_values().collect(), ..self.controllers }
    }

    pub fn read(&mut self, crowd: &Field<'_>) -> Result<Vec<Level>, InputError> {
        let field = crowd.get("controller");
        let Some(list) = field.as_ref().filter(|field| matches!(field.value(), Value::List(_))) else {
            return Ok(vec![self.read_level(crowd, field.as_ref(), &[])?]);
        };
        let (fields, mut levels) = (list.items()?, Vec::<Level>::new());
        if !(1..=MOST_LEVELS).contains(&fields.len()) {
            return Err(list.must_be(format!("a list of 1 to {MOST_LEVELS} controllers")));
        }
        for (number, field) in (1..).zip(&fields) {
            let mut level = self.read_level(crowd, Some(field), &["within"])?;
            if number < fields.len() {
                let within = field.require("within", "{ name = \"orca\", within = 30 }, for 30 m from the focus")?;
                level.within = within.number(0.0..=1e5, "m")? as f32;
                if let Some(nearer) = levels.last().filter(|nearer| nearer.within >= level.within) {
                    return Err(within.must_be(format!("more than the {} m of the level before", nearer.within)));
                }
            } else if let Some(within) = field.get("within") {
                return Err(within.error("is on the last level, which takes everyone further away; leave it out"));
            }
            levels.push(level);
        }
        Ok(levels)
    }

    fn read_level(&mut self, crowd: &Field<'_>, field: Option<&Field<'_>>, keys: &[&str]) -> Result<Level, InputError> {
        if self.controllers.built.len() == MOST_CONTROLLERS {
            return Err(crowd.error(format!("makes more than {MOST_CONTROLLERS} different controllers")));
        }
        let kinds = &self.registry.controllers;
        let names: Vec<&str> = kinds.iter().map(|kind| kind.name).chain([SCRIPT]).collect();
        let kind = match field.zip(field.and_then(name_of)) {
            Some((field, name)) if has_extension(Path::new(name.text()?), "lua") => {
                return self.read_script(field, &name, keys);
            }
            Some((_, name)) => name.choice("controller", &names)?,
            None if field.is_some_and(|field| field.get("file").is_some()) => kinds.len(),
            None => names.iter().position(|&name| name == DEFAULT_CONTROLLER).unwrap_or_default(),
        };
        let Some(kind) = kinds.get(kind) else {
            let field = field.unwrap_or(crowd);
            let file = field.require("file", "{ name = \"script\", file = \"mine.lua\" }, or just \"mine.lua\"")?;
            return self.read_script(field, &file, &[keys, &["file"]].concat());
        };
        let values = read_values(field, &kind.parameters, keys, self.crowds)?;
        let build = || Ok(Chosen { kind: kind.clone(), values: values.clone() }.build().into());
        self.share(kind.name, kind.name.into(), &values, build)
    }

    fn read_script(&mut self, field: &Field<'_>, file: &Field<'_>, keys: &[&str]) -> Result<Level, InputError> {
        let path = file.path(self.folder)?;
        if !self.scripts.contains_key(&path) {
            let listing =
                Listing::find(&path, file.text()?, self.code).map_err(|it| file.error(format!("names {it}")))?;
            self.scripts.insert(path.clone(), Arc::new(ScriptFile::new(&path, file.text()?, listing)?));
        }
        let (script, crowds) = (self.scripts[&path].clone(), self.crowds);
        let values = read_values(Some(field), &script.parameters, keys, crowds)?;
        let given = ParameterValues(values.0.iter().filter(|(name, _)| field.get(name).is_some()).cloned().collect());
        let build = || Ok(Arc::new(script.controller(given, crowds)?) as _);
        self.share(SCRIPT, path, &values, build)
    }

    fn share(
        &mut self,
        name: &'static str,
        identity: PathBuf,
        values: &ParameterValues,
        build: impl FnOnce() -> Result<Arc<dyn AgentController>, InputError>,
    ) -> Result<Level, InputError> {
        let Controllers { built, names, values: all_values, .. } = &mut self.controllers;
        let key = (identity, values.0.iter().map(|(_, value)| value.to_bits()).collect());
        let controller = *self.numbers.entry(key).or_insert(built.len() as u16);
        if usize::from(controller) == built.len() {
            built.push(build()?);
            names.push(name);
            all_values.push(values.clone());
        }
        Ok(Level { controller, name, within: f32::INFINITY })
    }
}
