//! Which of a downloaded character's clips and bones are which, going by their names.

/// Each state, and the words for it in a clip's name, the best first.
const WORDS: &[(&str, &[&str])] = &[
    ("idle", &["idle", "stand", "standing"]),
    ("walk", &["walk", "walking"]),
    ("run", &["run", "running", "jog", "jogging", "sprint"]),
    ("jump", &["jump", "jumping"]),
    ("fall", &["fall", "falling", "air"]),
    ("fly", &["fly", "flying"]),
    ("attack", &["attack", "melee", "slash", "punch", "bite", "kick", "shoot"]),
    ("stagger", &["stagger", "hit", "hurt", "flinch", "damage", "hitreact"]),
    ("dead", &["dead", "death", "die", "dying"]),
    ("sleeping", &["sleeping", "sleep", "lie"]),
];
/// A clip with one of these words is some variant, such as `Walking_Backwards`, unless it is asked for.
const VARIANTS: &[&str] = &[
    "back",
    "backward",
    "backwards",
    "left",
    "right",
    "strafe",
    "pose",
    "block",
    "start",
    "stop",
    "end",
    "land",
    "crouch",
    "turn",
    "sit",
    "up",
    "down",
    "swim",
    "dodge",
    "full",
    "aim",
    "aiming",
];
/// A bone with one of these words only steers the rig.
const HELPERS: &[&str] = &["ik", "fk", "ctrl", "control", "pole", "target", "mch", "org", "top", "end", "roll"];

/// In lower case: `mixamorig:LeftToe_End` is `mixamorig`, `left`, `toe` and `end`.
fn words_of(name: &str) -> Vec<String> {
    let (mut words, mut before) = (vec![String::new()], ' ');
    for letter in name.chars() {
        if !letter.is_alphabetic() || before.is_lowercase() && letter.is_uppercase() {
            words.push(String::new());
        }
        words
            .last_mut()
            .filter(|_| letter.is_alphabetic())
            .into_iter()
            .for_each(|word| word.extend(letter.to_lowercase()));
        before = letter;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The clip whose name says `state` most plainly.
pub fn clip_for<'a>(state: &str, clips: &'a [String]) -> Option<&'a String> {
    let (wanted, known) = (words_of(state), WORDS.iter().find(|it| it.0 == state).map(|it| it.1));
    let rank = |clip: &String| {
        let words = words_of(clip);
        let has = |word: &str| words.iter().any(|own| own == word);
        let place = match known {
            Some(known) => known.iter().position(|word| has(word))?,
            None => (!wanted.is_empty() && wanted.iter().all(|word| has(word))).then_some(0)?,
        };
        let is_asked = |word: &&&str| wanted.iter().any(|own| own == **word);
        // `Jump_Idle` is a jump, and `Run_Attack` no run.
        let others =
            WORDS.iter().filter(|it| it.0 != state && it.0 != "idle" && (state != "attack" || it.0 == "stagger"));
        let mut variants =
            VARIANTS.iter().filter(|it| !is_asked(it)).chain(others.flat_map(|it| it.1).filter(|it| !is_asked(it)));
        let is_variant = variants.any(|word| has(word));
        (!is_variant || known.is_some() && state != "idle").then_some((is_variant, place, words.len()))
    };
    clips.iter().filter_map(|clip| Some((rank(clip)?, clip))).min_by_key(|it| it.0).map(|it| it.1)
}

/// Whether a bone's name says that it is this `part` of the body, such as `head` or `foot`.
pub fn is_bone_for(part: &str, name: &str) -> bool {
    let words = words_of(name);
    words.iter().any(|word| word == part) && !words.iter().any(|word| HELPERS.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_clip_of_each_state_is_found_however_it_is_spelt() {
        let clips = "Block_Attack 1H_Melee_Attack_Chop Block_Hit Death_A_Pose Death_A Hit_A Jump_Full_Long Jump_Idle Jump_Land \
                     Lie_Down Lie_Idle Unarmed_Idle Running_Strafe_Left Armature|Running Walking_Backwards Walking_A TurnLeft90";
        let clips: Vec<String> = clips.split(' ').map(String::from).collect();
        let states =
            ["idle", "walk", "run", "jump", "fall", "attack", "stagger", "dead", "sleeping", "turn_left", "chase"];
        let found = states.map(|state| clip_for(state, &clips).map_or("-", String::as_str)).join(" ");
        let wanted = "Unarmed_Idle Walking_A Armature|Running Jump_Idle - 1H_Melee_Attack_Chop Hit_A Death_A Lie_Idle TurnLeft90 -";
        assert_eq!(found, wanted);
    }

    #[test]
    fn a_rigs_helpers_are_no_part_of_the_body() {
        let bones = ["mixamorig_LeftFoot", "foot.l", "DEF-foot.R", "IK-foot.l", "control-foot-roll.l", "Footstool"];
        assert_eq!(bones.map(|bone| is_bone_for("foot", bone)), [true, true, true, false, false, false]);
        assert!(is_bone_for("head", "Head") && !is_bone_for("head", "mixamorig_HeadTop_End"));
    }
}
