//! An agent's `state` table as bytes, which move with the agent from thread to thread.

use mlua::{Error, Lua, Table, Value, Vector};

const MOST_BYTES: usize = 16 << 10;
const MOST_DEPTH: usize = 16;

const END: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const NUMBER: u8 = 3;
const VECTOR: u8 = 4;
const TEXT: u8 = 5;
const TABLE: u8 = 6;

/// An empty table leaves no bytes.
pub(super) fn write(state: &Value, bytes: &mut Vec<u8>) -> mlua::Result<()> {
    bytes.clear();
    write_entries(state.as_table().ok_or_else(|| Error::runtime("agent.state must stay a table"))?, 0, bytes)
}

pub(super) fn read(lua: &Lua, mut bytes: &[u8]) -> mlua::Result<Table> {
    read_entries(lua, &mut bytes)
}

/// Each key of the state with its value, as a script would write them.
pub(crate) fn describe(mut bytes: &[u8]) -> Vec<(String, String)> {
    describe_entries(&mut bytes)
}

fn describe_entries(bytes: &mut &[u8]) -> Vec<(String, String)> {
    std::iter::from_fn(|| Some((describe_value(bytes)?, describe_value(bytes)?))).collect()
}

/// Other controllers keep notes too, so the bytes may be anything.
fn describe_value(bytes: &mut &[u8]) -> Option<String> {
    let float = |bytes: &mut &[u8]| Some(f32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?));
    Some(match *bytes.split_off_first()? {
        tag @ (FALSE | TRUE) => (tag == TRUE).to_string(),
        NUMBER => (f64::from_le_bytes(*bytes.split_off(..8)?.first_chunk()?) as f32).to_string(),
        VECTOR => {
            let [x, y, _] = [float(bytes)?, float(bytes)?, float(bytes)?];
            format!("vec({x:.2}, {y:.2})")
        }
        TEXT => {
            let length = u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?);
            String::from_utf8_lossy(bytes.split_off(..length as usize)?).into()
        }
        TABLE => {
            let entries = describe_entries(bytes).into_iter().map(|(key, value)| format!("{key} = {value}"));
            format!("{{ {} }}", Vec::from_iter(entries).join(", "))
        }
        _ => return None,
    })
}

fn write_entries(table: &Table, depth: usize, bytes: &mut Vec<u8>) -> mlua::Result<()> {
    table.for_each(|key: Value, value: Value| [key, value].iter().try_for_each(|it| write_value(it, depth, bytes)))
}

fn write_value(value: &Value, depth: usize, bytes: &mut Vec<u8>) -> mlua::Result<()> {
    let mut put = |tag, parts: &[&[u8]]| {
        bytes.push(tag);
        parts.iter().for_each(|part| bytes.extend_from_slice(part));
    };
    match value {
        Value::Boolean(truth) => put(if *truth { TRUE } else { FALSE }, &[]),
        Value::Integer(number) => put(NUMBER, &[&(*number as f64).to_le_bytes()]),
        Value::Number(number) => put(NUMBER, &[&number.to_le_bytes()]),
        Value::Vector(it) => put(VECTOR, &[[it.x(), it.y(), it.z()].map(f32::to_le_bytes).as_flattened()]),
        Value::String(text) => put(TEXT, &[&(text.as_bytes().len() as u32).to_le_bytes(), &text.as_bytes()]),
        Value::Table(table) if depth < MOST_DEPTH => {
            bytes.push(TABLE);
            write_entries(table, depth + 1, bytes)?;
            bytes.push(END);
        }
        Value::Table(_) => {
            return Err(Error::runtime(format!("agent.state holds itself, or tables more than {MOST_DEPTH} deep")));
        }
        other => return Err(Error::runtime(format!("agent.state cannot keep a {}", other.type_name()))),
    }
    if bytes.len() > MOST_BYTES {
        return Err(Error::runtime(format!("agent.state is larger than the limit of {} kB", MOST_BYTES >> 10)));
    }
    Ok(())
}

fn read_entries(lua: &Lua, bytes: &mut &[u8]) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    while let Some(key) = read_value(lua, bytes)? {
        table.raw_set(key, read_value(lua, bytes)?)?;
    }
    Ok(table)
}

fn read_value(lua: &Lua, bytes: &mut &[u8]) -> mlua::Result<Option<Value>> {
    fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
        *bytes.split_off(..N).and_then(<[u8]>::first_chunk).expect("the bytes come from `write`")
    }
    Ok(Some(match bytes.split_off_first().copied().unwrap_or(END) {
        tag @ (FALSE | TRUE) => Value::Boolean(tag == TRUE),
        NUMBER => Value::Number(f64::from_le_bytes(take(bytes))),
        VECTOR => {
            let [x, y, z] = [(); 3].map(|()| f32::from_le_bytes(take(bytes)));
            Value::Vector(Vector::new(x, y, z))
        }
        TEXT => {
            let length = u32::from_le_bytes(take(bytes)) as usize;
            Value::String(lua.create_string(bytes.split_off(..length).unwrap_or_default())?)
        }
        TABLE => Value::Table(read_entries(lua, bytes)?),
        _ => return Ok(None),
    }))
}
