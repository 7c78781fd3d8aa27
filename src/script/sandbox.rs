//! A Luau machine that can reach nothing outside itself, and runs one script within limits.

use super::Listing;
use crate::input::InputError;
use mlua::{Function, Lua, LuaOptions, StdLib, Table, Value, Variadic, Vector, VmState};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Luau counts the rounds of loops, calls and returns. Between them lies only straight code.
const MOST_TICKS: u32 = 200_000;
const MOST_MEMORY: usize = 32 << 20; // bytes
/// A few library calls on huge strings or tables can take long without ticking. No sound script comes near this.
const LONGEST_CALL: Duration = Duration::from_secs(5);
const TICKS_PER_CLOCK_READING: u32 = 64;
/// What Luau calls the user's script in its messages.
const CHUNK: &str = "script";
/// For the messages that hold these words.
const ADVICE: [(&str, &str); 2] = [
    ("readonly table", "; use `local`, or keep things in agent.state"),
    ("index vector with", "; a vector cannot be changed, so make a new one with vec(x, y)"),
];

/// Watches over one call.
struct Watch {
    ticks: AtomicU32,
    began: Mutex<Instant>,
    /// Noting the line is slow, so it is done only in a second run of a call that failed.
    is_tracing: AtomicBool,
    line: AtomicU32,
}

impl Watch {
    fn tick(&self, lua: &Lua) -> mlua::Result<VmState> {
        let mut ticks = self.ticks.load(Relaxed).saturating_add(1);
        if ticks.is_multiple_of(TICKS_PER_CLOCK_READING)
            && self.began.lock().is_ok_and(|began| began.elapsed() > LONGEST_CALL)
        {
            ticks = MOST_TICKS;
        }
        self.ticks.store(ticks, Relaxed);
        if self.is_tracing.load(Relaxed) || ticks == MOST_TICKS {
            let own_line = |level| {
                lua.inspect_stack(level, |it| {
                    it.current_line().filter(|_| it.source().short_src.as_deref() == Some(CHUNK))
                })
            };
            (0..3).find_map(|level| own_line(level)?).inspect(|&line| self.line.store(line as u32, Relaxed));
        }
        if ticks >= MOST_TICKS {
            let cause = format!("it does not return within the limit of {MOST_TICKS} calls and rounds of loops");
            return Err(mlua::Error::runtime(cause));
        }
        Ok(VmState::Continue)
    }
}

pub(super) struct Sandbox {
    pub lua: Lua,
    /// What the prelude returns.
    pub prelude: Table,
    /// The script's own.
    pub globals: Table,
    chunk: Function,
    label: String,
    watch: Arc<Watch>,
}

impl Sandbox {
    /// `provide` makes the script's `parameter` and `random` functions.
    pub fn new(
        Listing { label, text }: &Listing,
        provide: impl FnOnce(&Lua) -> mlua::Result<(Function, Function)>,
    ) -> Result<Self, InputError> {
        let (ticks, line, is_tracing) = Default::default();
        let watch = Arc::new(Watch { ticks, began: Mutex::new(Instant::now()), is_tracing, line });
        let build = || {
            let libraries =
                StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::BIT | StdLib::BUFFER | StdLib::VECTOR;
            let lua = Lua::new_with(libraries, LuaOptions::default())?;
            let (parameter, random) = provide(&lua)?;
            let prelude = lua.load(include_str!("prelude.lua")).set_name("=throng");
            let prelude: Table = prelude.call((
                parameter,
                random,
                printer(&lua, watch.clone())?,
                lua.create_function(super::machine::sketch)?,
                super::dealings::functions(&lua)?,
            ))?;
            lua.set_type_metatable::<Vector>(Some(prelude.get("vector_metatable")?));
            lua.sandbox(true)?;
            lua.set_memory_limit(MOST_MEMORY)?;
            let globals: Table = prelude.get("globals")?;
            globals.set_safeenv(true);
            let source = lua.load(text.as_str()).set_name(format!("={CHUNK}")).set_mode(mlua::chunk::ChunkMode::Text);
            let (chunk, watcher) = (source.set_environment(globals.clone()).into_function()?, watch.clone());
            lua.set_interrupt(move |lua| watcher.tick(lua));
            Ok(Self { lua, prelude, globals, chunk, label: label.clone(), watch: watch.clone() })
        };
        build().map_err(|error| explain(&error, label, 0))
    }

    /// Runs the script from its top, and then `work`. Nothing is left of an earlier run, so no agent can affect another.
    pub fn run<T>(&self, work: impl Fn() -> mlua::Result<T>) -> Result<T, InputError> {
        let attempt = |is_tracing| {
            self.watch.is_tracing.store(is_tracing, Relaxed);
            self.watch.ticks.store(0, Relaxed);
            self.watch.line.store(0, Relaxed);
            self.watch.began.lock().into_iter().for_each(|mut began| *began = Instant::now());
            self.globals.set_readonly(false);
            self.globals.clear()?;
            self.chunk.call::<()>(())?;
            self.globals.set_readonly(true);
            work()
        };
        attempt(false).map_err(|error| {
            if self.watch.line.load(Relaxed) == 0 && self.lua.gc_collect().is_ok() {
                drop(attempt(true));
            }
            explain(&error, &self.label, self.watch.line.load(Relaxed))
        })
    }
}

/// `print` writes to standard error, which leaves standard output to results.
fn printer(lua: &Lua, watch: Arc<Watch>) -> mlua::Result<Function> {
    lua.create_function(move |_, values: Variadic<Value>| {
        if !watch.is_tracing.load(Relaxed) {
            eprintln!("{}", values.iter().map(Value::to_string).collect::<mlua::Result<Vec<_>>>()?.join("\t"));
        }
        Ok(())
    })
}

/// `last_line` is the last that ran, or 0. It counts if the message has none.
fn explain(error: &mlua::Error, label: &str, last_line: u32) -> InputError {
    let message = match error {
        mlua::Error::CallbackError { cause, .. } => return explain(cause, label, last_line),
        mlua::Error::MemoryError(_) => format!("it needs more than the limit of {} MB of memory", MOST_MEMORY >> 20),
        mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => message.clone(),
        other => other.to_string(),
    };
    let message = message.lines().next().unwrap_or_default();
    let placed = message.split_once(": ").and_then(|(place, cause)| Some((place.split_once(':')?, cause)));
    let (line, cause) = match placed {
        Some(((CHUNK, line), cause)) => (line.parse().unwrap_or(last_line), cause),
        Some((("throng", _), cause)) => (last_line, cause),
        _ => (last_line, message),
    };
    let advice = ADVICE.iter().find(|(words, _)| cause.contains(words)).map_or("", |(_, advice)| advice);
    let place = if line == 0 { label.into() } else { format!("{label}:{line}") };
    InputError::new(place, format!("{cause}{advice}"))
}
