//! The `[[action]]` tables.

use super::field::Field;
use super::names::TakenNames;
use super::objects::read_value;
use crate::input::{InputError, excerpt, suggestion};
use crate::sim::Value;
use crate::sim::server::ON;
use crate::sim::server::catalogue::{Catalogue, Scheme, Slot, Subject, Term};

/// What a scheme calls the agent who acts.
const SELF: &str = "self";
const MOST_SCHEMES: usize = 1000;

pub(super) fn read(root: &Field<'_>, mut catalogue: Catalogue) -> Result<Catalogue, InputError> {
    let mut taken = TakenNames::new();
    for table in root.items_up_to(MOST_SCHEMES, "action")? {
        table.table(&["name", "parameters", "within", "needs", "delete", "add"])?;
        let name = table.require("name", "\"take\"")?.text()?.trim();
        taken.claim(name, &table)?;
        let names = Names { parameters: read_parameters(&table)?, catalogue: &catalogue };
        let deletes = table.get("delete").iter().flat_map(Field::one_or_more).collect::<Vec<_>>();
        let scheme = Scheme {
            name: name.into(),
            within: table.optional("within", |it| Ok(it.number(0.0..=1e5, "m")? as f32))?,
            needs: table.optional("needs", |it| names.facts(it))?.unwrap_or_default(),
            deletes: deletes.iter().map(|it| names.slot(it.text()?, it)).collect::<Result<_, _>>()?,
            adds: table.optional("add", |it| names.facts(it))?.unwrap_or_default(),
            parameters: names.parameters,
        };
        catalogue.schemes.push(scheme);
    }
    Ok(catalogue)
}

fn read_parameters(table: &Field<'_>) -> Result<Vec<String>, InputError> {
    let mut parameters = Vec::<String>::new();
    for field in table.get("parameters").iter().flat_map(Field::one_or_more) {
        let name = field.text()?.trim();
        if name == SELF || parameters.iter().any(|earlier| earlier == name) {
            return Err(field.must_be(format!("another name than `{SELF}` and those before it")));
        }
        parameters.push(name.into());
    }
    Ok(parameters)
}

struct Names<'a> {
    parameters: Vec<String>,
    catalogue: &'a Catalogue,
}

impl Names<'_> {
    fn find(&self, name: &str) -> Option<Subject> {
        let argument = || self.parameters.iter().position(|parameter| parameter == name).map(Subject::Argument);
        let object = || self.catalogue.numbers.get(name).copied().map(Subject::Object);
        (name == SELF).then_some(Subject::Actor).or_else(argument).or_else(object)
    }

    fn subject(&self, name: &str, field: &Field<'_>) -> Result<Subject, InputError> {
        self.find(name).ok_or_else(|| {
            let advice = suggestion(name, [SELF].into_iter().chain(self.parameters.iter().map(String::as_str)));
            field.error(format!("speaks of \"{}\", which is no parameter and no object; {advice}", excerpt(name)))
        })
    }

    /// From text such as `thing.free`.
    fn slot(&self, text: &str, field: &Field<'_>) -> Result<Slot, InputError> {
        let (name, key) =
            text.rsplit_once('.').ok_or_else(|| field.error("must name an attribute, as \"thing.free\" does"))?;
        Ok(Slot { subject: self.subject(name.trim(), field)?, key: key.trim().into() })
    }

    /// From a table such as `{ thing.free = true }`, whose keys may also be in quotes.
    fn facts(&self, table: &Field<'_>) -> Result<Vec<(Slot, Term)>, InputError> {
        if !table.is_table() {
            return Err(table.must_be("a table such as { thing.free = true }"));
        }
        let mut facts = Vec::new();
        for (name, field) in table.entries() {
            if !field.is_table() {
                facts.push(self.fact(self.slot(name, &field)?, &field)?);
            }
            for (key, value) in field.entries() {
                facts.push(self.fact(Slot { subject: self.subject(name, &field)?, key: key.into() }, &value)?);
            }
        }
        Ok(facts)
    }

    fn fact(&self, slot: Slot, field: &Field<'_>) -> Result<(Slot, Term), InputError> {
        let value = read_value(field)?;
        let named = match &value {
            // A thing can only be on someone or something.
            Value::Text(name) if *slot.key == *ON => Some(self.subject(name, field)?),
            Value::Text(name) => self.find(name),
            _ => None,
        };
        Ok((slot, named.map_or(Term::Fixed(value), Term::Named)))
    }
}
