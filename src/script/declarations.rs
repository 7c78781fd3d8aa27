//! What a script says of itself: its parameters, and how far it looks.

use super::Listing;
use super::sandbox::Sandbox;
use crate::input::InputError;
use crate::sim::{Parameter, ParameterValues};
use mlua::{Error, Lua, Value};

const DEFAULT_RANGE: f32 = 3.0; // m
const FARTHEST: f32 = 50.0;
/// Keys of a controller's table that mean something else.
const RESERVED: [&str; 3] = ["name", "file", "within"];

pub(super) struct Declarations {
    pub parameters: Vec<Parameter>,
    /// Metres.
    pub range: f32,
}

/// The arguments of `parameter`: name, default, least, most and help.
type Declaration = (String, f64, Option<f64>, Option<f64>, Option<String>);

/// Runs the top level of a script, with the `given` values for its parameters.
pub(super) fn read(listing: &Listing, given: &ParameterValues) -> Result<Declarations, InputError> {
    let (Listing { label, text }, given) = (listing, given.clone());
    let sandbox = Sandbox::new(listing, |lua| {
        lua.set_app_data(Vec::<Parameter>::new());
        let parameter = lua.create_function(move |lua, arguments: mlua::MultiValue| {
            let usage = "write it as parameter(\"name\", default, least, most, \"help\")";
            declare(lua, lua.unpack_multi(arguments).map_err(|_| Error::runtime(usage))?, &given)
        })?;
        Ok((parameter, lua.create_function(|_, ()| Ok(0.5))?))
    })?;
    let (steer, range): (Value, Value) =
        sandbox.run(|| Ok((sandbox.globals.get("steer")?, sandbox.globals.get("range")?)))?;
    if !steer.is_function() {
        return Err(InputError::new(label, "it must define `function steer(agent, world)`, and not as local"));
    }
    let is_local_range =
        |line: &str| line.strip_prefix("local range").is_some_and(|rest| rest.trim_start().starts_with('='));
    if let Some(line) = text.lines().position(is_local_range).filter(|_| range.is_nil()) {
        let place = format!("{label}:{}", line + 1);
        return Err(InputError::new(place, "Throng cannot see a local `range`; leave out `local`"));
    }
    let range = sandbox.lua.unpack::<Option<f32>>(range).ok().map(|range| range.unwrap_or(DEFAULT_RANGE));
    let Some(range) = range.filter(|range| (0.0..=FARTHEST).contains(range)) else {
        return Err(InputError::new(label, format!("its `range` must be a number from 0 to {FARTHEST} m")));
    };
    Ok(Declarations { parameters: sandbox.lua.remove_app_data().unwrap_or_default(), range })
}

fn declare(lua: &Lua, (name, default, least, most, help): Declaration, given: &ParameterValues) -> mlua::Result<f64> {
    let range = least.unwrap_or(-1e9)..=most.unwrap_or(1e9);
    if RESERVED.contains(&name.as_str()) {
        return Err(Error::runtime(format!("a parameter cannot be named `{name}`, which scenarios use")));
    }
    if !range.contains(&default) {
        return Err(Error::runtime(format!(
            "the default of `{name}` is not from {} to {}",
            range.start(),
            range.end()
        )));
    }
    let value = given.0.iter().find(|(other, _)| *other == name).map_or(default, |&(_, value)| value);
    let mut parameters = lua.app_data_mut::<Vec<Parameter>>().expect("it was set with the function");
    parameters.retain(|other| other.name != name);
    let (name, help) = (name.into(), help.unwrap_or_default().into());
    parameters.push(Parameter { name, help, ..Parameter::new("", "", range, default, "") });
    Ok(value)
}
