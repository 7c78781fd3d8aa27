//! Which avatars a scenario uses, and who is drawn as which.

use super::recipe::{Detail, LevelRecipe, Reach, Recipe};
use super::{Look, library, representations};
use crate::anim::{AnimationController, Character, Fit, Source};
use crate::input::{InputError, suggestion};
use crate::sim::AgentId;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// An avatar's number fits in a byte.
const MOST_AVATARS: usize = 256;

/// The avatars of one crowd, by their numbers.
#[derive(Clone)]
pub(crate) enum Mix {
    /// At random, each as often as its file says.
    ByShare(Arc<[usize]>),
    InTurn(Arc<[usize]>),
}

impl Mix {
    pub fn members(&self) -> &[usize] {
        let (Self::ByShare(members) | Self::InTurn(members)) = self;
        members
    }
}

/// The avatars that a scenario names, not yet loaded.
#[derive(Clone)]
pub(crate) struct Casting {
    pub recipes: Vec<Recipe>,
    /// For avatars that have no table of their own.
    pub usual: Detail,
    /// The scenario's.
    pub folder: PathBuf,
    /// By crowd.
    pub mixes: Vec<Mix>,
}

impl Casting {
    /// The avatars that a name or the path of a file stands for, or why there are none. A path starts at `folder`.
    pub fn find(&mut self, name: &str, folder: &Path) -> Result<Mix, String> {
        let number = |it: &Self, name: &str| it.recipes.iter().position(|it| it.name.eq_ignore_ascii_case(name));
        if let Some(known) = number(self, name) {
            return Ok(Mix::InTurn([known].into()));
        }
        if name.eq_ignore_ascii_case(library::PEOPLE) {
            let person = |source: Source| number(self, &source.to_string()).map_or_else(|| self.add(source), Ok);
            return library::built_in().map(person).collect::<Result<_, _>>().map(Mix::ByShare);
        }
        Ok(Mix::InTurn([self.add(self.source(name, folder)?)?].into()))
    }

    /// The character of this name in the library, or else at this path.
    pub fn source(&self, name: &str, folder: &Path) -> Result<Source, String> {
        let (library, path) = (library::all(&self.folder), folder.join(name.replace('\\', "/")));
        match library.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)) {
            Some((_, source)) => Ok(source.clone()),
            None if path.is_file() => Ok(Source::File(path)),
            None if name.eq_ignore_ascii_case(library::PEOPLE) => {
                Err("that is a set of avatars; name one of them, or give all their `levels` in [render]".into())
            }
            None if path.extension().is_some() => Err(format!("there is no file {}", path.display())),
            None => {
                let known = self.recipes.iter().map(|it| &*it.name).chain(library.iter().map(|it| &*it.0));
                let mut known = Vec::from_iter(known.chain([library::PEOPLE]));
                known.sort_unstable();
                known.dedup();
                Err(format!("there is no such avatar or glTF file; {}", suggestion(name, known)))
            }
        }
    }

    /// Draws every crowd as the avatar of this name, or as the file at this path.
    pub fn cast_all_as(&mut self, name: &Path) -> Result<(), InputError> {
        let mix = match name.is_file() {
            true => self.add(Source::File(name.into())).map(|number| Mix::InTurn([number].into())),
            false => self.find(&name.to_string_lossy(), Path::new("")),
        };
        self.mixes.fill(mix.map_err(|cause| InputError::new(name.display(), cause))?);
        Ok(())
    }

    /// The numbers of the avatars that any crowd has.
    fn used(&self) -> Vec<usize> {
        (0..self.recipes.len()).filter(|number| self.mixes.iter().any(|mix| mix.members().contains(number))).collect()
    }

    /// The number of the first avatar that is made from `source`, which is a new one if there is none.
    fn add(&mut self, source: Source) -> Result<usize, String> {
        match self.recipes.iter().position(|recipe| recipe.place.is_none() && recipe.source == source) {
            Some(known) => Ok(known),
            None => self.declare(Recipe::new(library::name_of(&source), source, self.usual.clone())),
        }
    }

    pub fn declare(&mut self, recipe: Recipe) -> Result<usize, String> {
        if self.recipes.len() == MOST_AVATARS {
            return Err(format!("a scenario may have {MOST_AVATARS} avatars at most"));
        }
        self.recipes.push(recipe);
        Ok(self.recipes.len() - 1)
    }
}

/// One of an avatar's representations.
#[derive(Clone)]
pub(crate) struct Level {
    pub name: &'static str,
    pub look: Arc<Look>,
    pub reach: Reach,
    /// In place of its own: the name of one, or the path of a file.
    pub shader: Option<String>,
    /// The model that it was made from, unless that is the avatar's.
    pub model: Option<Arc<Character>>,
}

#[derive(Clone)]
pub(crate) struct AnimationLevel {
    pub name: &'static str,
    pub controller: Arc<dyn AnimationController>,
    pub reach: Reach,
}

/// Shared by many agents. Both lists are finest first.
#[derive(Clone)]
pub(crate) struct Avatar {
    pub name: String,
    pub recipe: Recipe,
    pub character: Arc<Character>,
    pub levels: Vec<Level>,
    pub animation: Vec<AnimationLevel>,
    pub height_spread: f32,
    pub warnings: Vec<String>,
    /// Whether some levels are only stand-ins for those of the recipe.
    pub is_rough: bool,
}

impl Avatar {
    /// It shares what it can with the avatars that are `known`.
    pub fn load(recipe: &Recipe, known: &[Self]) -> Result<Self, InputError> {
        let placed = |error: InputError| recipe.place.iter().fold(error, |error, place| InputError::new(place, error));
        let kin = known.iter().find(|it| it.recipe.source == recipe.source && it.recipe.fit == recipe.fit);
        let character = match kin {
            Some(kin) => kin.character.clone(),
            None => Arc::new(Character::open(&recipe.source, &recipe.fit).map_err(placed)?),
        };
        let levels = recipe.detail.levels.par_iter().map(|level| {
            let finished = kin.filter(|kin| !kin.is_rough);
            let mut made = finished.into_iter().flat_map(|kin| kin.recipe.detail.levels.iter().zip(&kin.levels));
            match made.find(|(other, _)| other.looks_like(level)) {
                Some((_, made)) => Ok(Level { reach: level.reach, shader: level.shader.clone(), ..made.clone() }),
                None => Level::build(level, &character),
            }
        });
        let levels = levels.collect::<Result<_, _>>().map_err(placed)?;
        let animation = recipe.detail.animation.iter().map(|it| AnimationLevel {
            name: it.controller.kind.name,
            controller: it.controller.build().into(),
            reach: it.reach,
        });
        Ok(Self {
            name: recipe.name.clone(),
            recipe: recipe.clone(),
            warnings: character.warnings.iter().map(|warning| format!("{}: {warning}", recipe.source)).collect(),
            character,
            levels,
            animation: animation.collect(),
            height_spread: recipe.height_spread,
            is_rough: false,
        })
    }
}

impl Level {
    /// Tells two of one kind apart.
    pub fn title(&self) -> String {
        format!("{} ({} triangles)", self.name, self.look.triangles())
    }

    fn build(recipe: &LevelRecipe, character: &Character) -> Result<Self, InputError> {
        let fit = Fit { height: Some(character.height()), ..Fit::default() };
        let model = recipe.model.as_ref().map(|source| Character::open(source, &fit)).transpose()?;
        let look = recipe.representation.build().build(model.as_ref().unwrap_or(character));
        Ok(Self {
            name: recipe.representation.kind.name,
            look: look.into(),
            reach: recipe.reach,
            shader: recipe.shader.clone(),
            model: model.map(Arc::new),
        })
    }
}

/// The avatars that are in use, loaded.
pub(crate) struct Cast {
    pub avatars: Vec<Avatar>,
    /// By crowd.
    pub mixes: Vec<Mix>,
}

impl Cast {
    pub fn load(casting: &Casting) -> Result<Self, InputError> {
        Self::reload(casting, &[], &|_| {})
    }

    /// It shares what it can with the avatars that are `known`, and tells `progress` the share that is done.
    pub fn reload(casting: &Casting, known: &[Avatar], progress: &(dyn Fn(f32) + Sync)) -> Result<Self, InputError> {
        let used = casting.used();
        let renumbered =
            |members: &[usize]| members.iter().map(|it| used.partition_point(|other| other < it)).collect();
        let mixes = casting.mixes.iter().map(|mix| match mix {
            Mix::ByShare(members) => Mix::ByShare(renumbered(members)),
            Mix::InTurn(members) => Mix::InTurn(renumbered(members)),
        });
        let done = AtomicUsize::new(0);
        let load = |&number: &usize| {
            let avatar = Avatar::load(&casting.recipes[number], known);
            progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / used.len() as f32);
            avatar
        };
        let avatars: Vec<_> = used.par_iter().map(load).collect();
        Ok(Self { avatars: avatars.into_iter().collect::<Result<_, _>>()?, mixes: mixes.collect() })
    }

    /// With stand-ins for what is slow to bake. The next [`Self::reload`] replaces them.
    pub fn load_roughly(casting: &Casting, progress: &(dyn Fn(f32) + Sync)) -> Result<Self, InputError> {
        let mut rough = casting.clone();
        let levels = rough.recipes.iter_mut().flat_map(|recipe| &mut recipe.detail.levels);
        levels.for_each(|level| representations::roughen(&mut level.representation));
        let mut cast = Self::reload(&rough, &[], progress)?;
        for (avatar, number) in cast.avatars.iter_mut().zip(casting.used()) {
            (avatar.recipe, avatar.is_rough) = (casting.recipes[number].clone(), true);
        }
        Ok(cast)
    }

    pub fn is_rough(&self) -> bool {
        self.avatars.iter().any(|avatar| avatar.is_rough)
    }

    /// Whether the same buffers and programs draw both, though their levels may reach differently.
    pub fn looks_like(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Level, &Level)| Arc::ptr_eq(&a.look, &b.look) && a.shader == b.shader;
        let is_alike = |(a, b): (&Avatar, &Avatar)| {
            a.levels.len() == b.levels.len() && a.levels.iter().zip(&b.levels).all(is_same)
        };
        self.avatars.len() == other.avatars.len() && self.avatars.iter().zip(&other.avatars).all(is_alike)
    }

    /// The number of someone's avatar. `chance` is their own, from 0 to 1.
    pub(super) fn choose(&self, id: AgentId, crowd: usize, chance: f32) -> usize {
        match &self.mixes[crowd] {
            Mix::InTurn(members) => members[id.saturating_sub(1) as usize % members.len()],
            Mix::ByShare(members) => {
                let share = |member: &usize| self.avatars[*member].character.share;
                let mut left = chance * members.iter().map(share).sum::<f32>();
                let is_drawn = |member: &&usize| {
                    left -= share(member);
                    left < 0.0
                };
                *members.iter().find(is_drawn).unwrap_or(&members[0])
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::ScenarioLoader;

    #[test]
    fn rough_avatars_keep_their_recipes_and_the_next_load_finishes_them() {
        let casting = ScenarioLoader::new().set("crowd.0.avatar", "man").open("plaza").unwrap().casting;
        let (rough, whole) = (Cast::load_roughly(&casting, &|_| {}).unwrap(), Cast::load(&casting).unwrap());
        let finished = Cast::reload(&casting, &rough.avatars, &|_| {}).unwrap();
        let impostor = |cast: &Cast| postcard::to_stdvec(&*cast.avatars[0].levels[3].look).unwrap();
        assert!(4 * impostor(&rough).len() < impostor(&whole).len() && impostor(&finished) == impostor(&whole));
        assert!(rough.is_rough() && !finished.is_rough());
        assert!(rough.avatars[0].recipe.detail.levels[3].looks_like(&whole.avatars[0].recipe.detail.levels[3]));
    }

    #[test]
    fn the_same_levels_shared_out_otherwise_among_avatars_need_other_buffers() {
        let casting = ScenarioLoader::new().set("crowd.0.avatar", "man").open("plaza").unwrap().casting;
        let man = Cast::load(&casting).unwrap().avatars.remove(0);
        let split_at = |level: usize| {
            let halves = <[&[Level]; 2]>::from(man.levels.split_at(level));
            Cast { avatars: halves.map(|it| Avatar { levels: it.to_vec(), ..man.clone() }).into(), mixes: Vec::new() }
        };
        assert!(split_at(1).looks_like(&split_at(1)) && !split_at(1).looks_like(&split_at(2)));
    }
}
