//! What the village offers its designers, and what its villagers sense.

use wiles_runtime::{
    ActionDecl, Brains, Diagnostics, Entity, EventDecl, FunctionDecl, Holder, Key, KeyDecl,
    ListKey, Manifest, ParamDecl, PropertyDecl, Scope, Type,
};

use crate::world::{Kind, Village};

pub fn manifest() -> Manifest {
    let need = |name, what| KeyDecl::new(name, Type::Float).describe(what);
    let shared = |name, ty| KeyDecl::new(name, ty).scope(Scope::World);
    let place = |name| ParamDecl::new(name, Type::Entity);
    let action = |name, what| ActionDecl::new(name).category("Village").describe(what);
    Manifest::new()
        .key(need("hunger", "0 after a meal, 1 when starving."))
        .key(need("tiredness", "0 when rested, 1 when worn out."))
        .key(need("loneliness", "0 after a good talk, 1 when pining."))
        .key(KeyDecl::new("sheaves", Type::Int).describe("The wheat that is being carried."))
        .key(KeyDecl::new("home", Type::Entity))
        .key(shared("hour", Type::Float).unit("h"))
        .key(shared("loaves", Type::Int).describe("The bread in the bakery."))
        .key(shared("bakery", Type::Entity))
        .key(shared("inn", Type::Entity))
        .key(shared("fields", Type::list(Type::Entity, 8)))
        .event(EventDecl::new("storm").describe("A storm has broken."))
        .event(EventDecl::new("calm").describe("The storm is over."))
        .action(
            action("WalkTo", "Succeeds on arrival.")
                .param(place("place"))
                .caption("Walk to {place}"),
        )
        .action(
            action("Eat", "Eats a loaf. Fails away from the bakery, or with no bread.").memory(1),
        )
        .action(action("Sleep", "Succeeds once rested. Fails away from home."))
        .action(action("Talk", "Succeeds once no longer lonely. It is slow without company."))
        .action(action("Reap", "Cuts a sheaf from the field underfoot, if any is ripe.").memory(1))
        .action(action("Deliver", "Hands over the sheaves, which become loaves.").instant())
        .condition(FunctionDecl::new("InnIsBusy").describe("Someone else is at the inn."))
        .function(FunctionDecl::new("walk_to").param(place("place")).returns(Type::Float).unit("m"))
        .property(PropertyDecl::new("ripe", Type::Float).describe("The ripe sheaves in a field."))
}

/// The keys, looked up once.
pub struct Senses {
    needs: [Key<f32>; 3],
    sheaves: Key<i32>,
    home: Key<Entity>,
    hour: Key<f32>,
    loaves: Key<i32>,
    bakery: Key<Entity>,
    inn: Key<Entity>,
    fields: ListKey<Entity>,
}

impl Senses {
    pub fn new(brains: &Brains) -> Result<Self, Diagnostics> {
        Ok(Self {
            needs: [brains.key("hunger")?, brains.key("tiredness")?, brains.key("loneliness")?],
            sheaves: brains.key("sheaves")?,
            home: brains.key("home")?,
            hour: brains.key("world.hour")?,
            loaves: brains.key("world.loaves")?,
            bakery: brains.key("world.bakery")?,
            inn: brains.key("world.inn")?,
            fields: brains.list_key("world.fields")?,
        })
    }

    pub fn write(&self, village: &Village, brains: &mut Brains) {
        for villager in &village.villagers {
            let needs = [villager.hunger, villager.tiredness, villager.loneliness];
            for (key, need) in self.needs.into_iter().zip(needs) {
                brains.set(villager.id, key, need);
            }
            brains.set(villager.id, self.sheaves, villager.sheaves);
            brains.set(villager.id, self.home, Entity::Object(villager.home as u64));
        }
        let first = |kind| village.places_of(kind).next().unwrap_or_default();
        brains.set(Holder::World, self.hour, village.hour());
        brains.set(Holder::World, self.loaves, village.loaves);
        brains.set(Holder::World, self.bakery, first(Kind::Bakery));
        brains.set(Holder::World, self.inn, first(Kind::Inn));
        brains.set_list(Holder::World, self.fields, village.places_of(Kind::Field));
    }
}
