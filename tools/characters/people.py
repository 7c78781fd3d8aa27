"""The cast."""

from dataclasses import replace
from functools import partial

from characters import palettes
from characters.palettes import Material
from characters.person import Manner, Person
from characters.sculpt import accessories, hair, profiles, tops
from characters.sculpt.build import Build, Face
from characters.sculpt.head import glasses
from characters.sculpt.legwear import boots, shoes, skirt, socks, trousers

WOMANS_FACE = Face(
    jaw=0.92,
    chin=0.96,
    nose=0.7,
    eye_opening=0.006,
    eye_slant=0.08,
    brow_thickness=0.0025,
    lip_thickness=0.0048,
    lip_tint=(0.74, 0.40, 0.44),
)
CHILDS_FACE = replace(
    WOMANS_FACE, size=1.56, jaw=1.06, chin=0.85, nose=0.45, eye_opening=0.0074, lip_tint=Face.lip_tint
)

MAN = Build(profiles.MAN, Face(jaw=1.12, chin=1.03), arm_girth=1.03)
WOMAN = Build(
    profiles.WOMAN,
    WOMANS_FACE,
    scale=0.945,
    leg_length=1.02,
    shoulder_x=0.146,
    neck_radius=0.043,
    bust=1,
    arm_girth=0.83,
    leg_girth=0.98,
    hand_size=0.86,
    foot_size=0.88,
)
FULL_WOMAN = replace(
    WOMAN, torso=profiles.FULL_WOMAN, shoulder_x=0.162, neck_radius=0.048, bust=1.4, arm_girth=0.97, leg_girth=1.06
)
CHILD = Build(
    profiles.CHILD,
    CHILDS_FACE,
    scale=0.67,
    leg_length=0.93,
    shoulder_x=0.166,
    neck_radius=0.056,
    leg_girth=1.06,
    hand_size=1,
    foot_size=1.08,
)

trainers = partial(shoes, pale_soles=True)
flat_shoes = partial(shoes, laces=False)

MEN = (
    Person(
        "man",
        MAN,
        [partial(trousers, belt=True), tops.open_jacket, shoes, hair.side_parting],
        palettes={Material.TOP: palettes.JACKETS},
    ),
    Person(
        "man-suit",
        replace(
            MAN,
            torso=profiles.MAN.scaled(0.97),
            face=Face(size=1.05, width=0.97, jaw=1.05, chin=1.08, nose=1.25, smile=5),
            scale=1.02,
            leg_length=1.02,
            arm_girth=0.98,
        ),
        [partial(trousers, looseness=0.9, material=Material.TOP), tops.suit_jacket, shoes, hair.receding, glasses],
        Manner(vigour=0.95, sway=0.8),
        {Material.TOP: palettes.SUITS, Material.SHOES: palettes.LEATHER, Material.ACCENT: palettes.TIES},
        share=0.7,
    ),
    Person(
        "man-hoodie",
        replace(
            MAN,
            torso=profiles.MAN.scaled(0.93),
            face=Face(jaw=1.0, nose=0.85, eye_x=0.033, eye_opening=0.0056, lip_thickness=0.005),
            scale=0.98,
            shoulder_x=0.168,
            neck_radius=0.05,
            leg_girth=0.94,
        ),
        [
            partial(trousers, looseness=0.6, cuff=0.115),
            tops.hoodie,
            accessories.hood,
            accessories.rucksack,
            trainers,
            hair.afro,
        ],
        Manner(stoop=2.5, vigour=1.05, arm_clearance=8),
        {Material.HAIR: palettes.DARK_HAIR, Material.TROUSERS: palettes.JEANS, Material.SHOES: palettes.GEAR},
    ),
    Person(
        "man-shorts",
        Build(
            profiles.STOUT_MAN,
            Face(size=1.08, width=1.05, jaw=1.28, nose=1.05, eye_opening=0.0046, brow_thickness=0.0042),
            scale=0.98,
            leg_length=0.96,
            shoulder_x=0.194,
            neck_radius=0.064,
            arm_girth=1.17,
            leg_girth=1.13,
            hand_size=1.02,
        ),
        [
            socks,
            partial(trousers, looseness=1.2, cuff=0.56),
            tops.t_shirt,
            trainers,
            hair.cropped,
            hair.beard,
            accessories.cap,
        ],
        Manner(vigour=0.85, sway=0.9, arm_clearance=11),
        {Material.SHOES: palettes.GEAR},
        share=0.8,
    ),
)

WOMEN = (
    Person(
        "woman",
        WOMAN,
        [
            partial(trousers, looseness=0.6, cuff=0.16, waist=1.06, belt=True, turn_ups=True),
            tops.fitted_top,
            trainers,
            hair.bob,
        ],
        Manner(vigour=0.95, sway=1.5, arm_clearance=7.5),
    ),
    Person(
        "woman-coat",
        replace(
            WOMAN,
            face=replace(WOMANS_FACE, width=0.97, jaw=0.96, chin=1.01, nose=0.9, smile=6),
            scale=0.97,
            shoulder_x=0.15,
            arm_girth=0.9,
            leg_girth=0.92,
        ),
        [partial(trousers, looseness=0, cuff=0.3), tops.long_coat, boots, hair.long_hair],
        Manner(vigour=0.9, sway=1.2, arm_clearance=11),
        {Material.TOP: palettes.COATS, Material.TROUSERS: palettes.TIGHTS, Material.SHOES: palettes.LEATHER},
    ),
    Person(
        "woman-dress",
        replace(
            WOMAN,
            torso=profiles.WOMAN.scaled(0.97),
            face=replace(WOMANS_FACE, width=1.02, chin=0.92, nose=0.55, eye_x=0.033, eye_slant=0.16, smile=13),
            scale=0.925,
            arm_girth=0.8,
            leg_girth=0.94,
            foot_size=0.85,
        ),
        [tops.dress, flat_shoes, hair.ponytail],
        Manner(vigour=0.92, sway=1.5, arm_clearance=10),
        {Material.TOP: palettes.DRESSES},
    ),
    Person(
        "woman-headscarf",
        replace(
            FULL_WOMAN,
            torso=profiles.WOMAN.towards(profiles.FULL_WOMAN, 0.6),
            face=replace(WOMANS_FACE, jaw=1, nose=0.9, eye_opening=0.0064, brow_thickness=0.003, hair_shows=False),
            scale=0.925,
            leg_length=0.99,
            bust=1.2,
        ),
        [partial(trousers, looseness=1), tops.tunic, flat_shoes, accessories.headscarf],
        Manner(vigour=0.85, sway=1.2, arm_clearance=11),
        {Material.ACCENT: palettes.SCARVES},
        share=0.5,
    ),
)

ELDERS = (
    Person(
        "elder",
        Build(profiles.OLD_MAN, Face(size=1.08, jaw=1.1, nose=1.15), scale=0.965, leg_length=0.98, shoulder_x=0.172),
        [partial(trousers, looseness=1.15), tops.v_neck, shoes, hair.bald_on_top, hair.beard],
        Manner(stoop=7, vigour=0.7),
        {Material.HAIR: palettes.GREY_HAIR, Material.TOP: palettes.KNITWEAR, Material.SHOES: palettes.LEATHER},
        share=0.6,
    ),
    Person(
        "elder-woman",
        replace(
            FULL_WOMAN,
            face=replace(
                WOMANS_FACE, size=1.1, jaw=1.08, nose=0.9, eye_opening=0.005, eye_slant=0, lip_thickness=0.0034
            ),
            scale=0.895,
            leg_length=0.96,
            leg_girth=1.02,
        ),
        [skirt, tops.cardigan, flat_shoes, hair.bun, glasses],
        Manner(stoop=8, vigour=0.65, arm_clearance=11),
        {
            Material.HAIR: palettes.GREY_HAIR,
            Material.TOP: palettes.KNITWEAR,
            Material.TROUSERS: palettes.SKIRTS,
            Material.SHOES: palettes.LEATHER,
        },
        share=0.6,
    ),
)

CHILDREN = (
    Person(
        "child",
        CHILD,
        [socks, partial(trousers, looseness=1.2, cuff=0.59), tops.striped_t_shirt, trainers, hair.bunches],
        Manner(vigour=1.1),
        {Material.TOP: palettes.BRIGHT_TOPS},
        share=0.25,
    ),
    Person(
        "boy",
        replace(
            CHILD,
            torso=profiles.CHILD.scaled(0.95),
            face=replace(
                CHILDS_FACE,
                size=1.4,
                chin=0.89,
                nose=0.6,
                eye_opening=0.0064,
                eye_slant=0,
                brow_thickness=0.0032,
                lip_thickness=0.0034,
                smile=14,
            ),
            scale=0.76,
            leg_length=0.97,
            neck_radius=0.052,
            arm_girth=0.94,
            leg_girth=0.98,
        ),
        [partial(trousers, looseness=0.9, turn_ups=True, cuff=0.12), tops.baseball_shirt, trainers, hair.mop],
        Manner(vigour=1.15),
        {Material.TOP: palettes.BRIGHT_TOPS, Material.TROUSERS: palettes.JEANS},
        share=0.25,
    ),
)

PEOPLE = {person.name: person for person in (*MEN, *WOMEN, *ELDERS, *CHILDREN)}
