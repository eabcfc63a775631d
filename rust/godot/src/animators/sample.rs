//! Samples an `AnimationLibrary` into core's motion-matching database, and a clip for the speed of its stride.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use glam::Vec2;
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{Animation, AnimationMixer, AnimationPlayer, Skeleton3D};
use godot::prelude::*;
use wits_core::animation::{Clip, Database, Frame, Place, names};
use wits_core::base::ids::NodeId;

use super::link::{root_bone, root_node, root_space};
use crate::convert::{id_of, to_core, unscaled};
use crate::direct::is_alive;
use crate::runtime::Slot;

const FRAMES_PER_SECOND: f32 = 30.0;
/// Seconds. A longer clip is taken for a mistake, and left out.
const LONGEST_CLIP: f32 = 3600.0;
/// Seconds. A longer clip is no cycle of steps.
const LONGEST_STRIDE: f32 = 20.0;
/// How many bones make the pose, unless the user names them.
const FEET: usize = 2;

static INDEXES: Slot<Vec<Weak<Index>>> = Slot::new();
/// The stride speed of each animation that was asked about, on a skeleton of scale 1.
static STRIDES: Slot<HashMap<NodeId, Option<f32>>> = Slot::new();

/// A library's motion-matching database. Characters with the same clips and rig share one.
pub struct Index {
    /// Each clip's name in the `AnimationPlayer`.
    pub names: Vec<String>,
    pub database: Database,
    animations: Vec<NodeId>,
    rig: Rig,
}

/// The parts of a character's skeleton and transform that sampling depends on.
#[derive(PartialEq)]
struct Rig {
    /// From the root's space to the body's axes, in meters. A model is often turned round or scaled under its body.
    to_body: Basis,
    /// What the skeleton multiplies position keys by.
    motion_scale: f32,
    root: Bone,
    /// For each pose bone, the bones from below the root down to it.
    chains: Vec<Vec<Bone>>,
}

/// A bone's animation track path and its rest pose.
#[derive(PartialEq)]
struct Bone {
    track: String,
    rest: Transform3D,
}

/// The index of `library`, shared with an identical character unless `afresh` is set. The error is a message with the
/// cause and the fix.
pub fn index(
    player: &AnimationPlayer,
    body: &Node3D,
    library: &StringName,
    bones: &PackedStringArray,
    afresh: bool,
) -> Result<Rc<Index>, String> {
    let Some(held) = player.has_animation_library(library).then(|| player.get_animation_library(library)).flatten()
    else {
        return Err(format!("{} has no library `{library}`. Set library to the name of one.", player.get_name()));
    };
    let rig = Rig::of(player, body, bones)?;
    let (mut names, mut animations) = (Vec::new(), Vec::new());
    for name in held.get_animation_list().iter_shared().filter(|name| *name != "RESET") {
        if let Some(animation) = held.get_animation(&name).filter(|it| it.get_length() <= LONGEST_CLIP) {
            names.push(if library.is_empty() { name.to_string() } else { format!("{library}/{name}") });
            animations.push(animation);
        }
    }
    if !animations.iter().any(|animation| track_of(animation, &rig.root, TrackType::POSITION_3D).is_some()) {
        let track = &rig.root.track;
        return Err(format!("no animation in library `{library}` moves `{track}`. Use clips that have root motion."));
    }
    let ids: Vec<NodeId> = animations.iter().map(id_of).collect();
    Ok(INDEXES.with_borrow_mut(|known| {
        known.retain(|index| index.strong_count() > 0);
        let is_same =
            |index: &Rc<Index>| !afresh && index.animations == ids && index.names == names && index.rig == rig;
        let shared = known.iter().rev().filter_map(Weak::upgrade).find(is_same);
        shared.unwrap_or_else(|| {
            let clips: Vec<Clip> =
                animations.iter().map(|animation| rig.sample(animation, FRAMES_PER_SECOND)).collect();
            let index = Rc::new(Index { names, database: Database::new(&clips), animations: ids, rig });
            known.push(Rc::downgrade(&index));
            index
        })
    }))
}

/// The speed in meters a second at which the ground must pass under a clip's feet, if it is for walking.
pub fn stride_speed(mixer: &AnimationMixer, clip: &str) -> Option<f32> {
    /// A runner's foot is planted only briefly.
    const FRAMES_PER_SECOND: f32 = 90.0;
    let animation = mixer.has_animation(clip).then(|| mixer.get_animation(clip))??;
    let root = mixer.get_node_or_null(&mixer.get_root_node())?;
    let mut paths = (0..animation.get_track_count()).map(|track| animation.track_get_path(track));
    let (skeleton, path) =
        paths.find_map(|path| Some((root.get_node_or_null(&path)?.try_cast::<Skeleton3D>().ok()?, path)))?;
    let scale = skeleton.get_global_basis().get_scale().y;
    let per_scale = STRIDES.with_borrow_mut(|known| {
        known.retain(|&animation, _| is_alive(animation));
        *known.entry(id_of(&animation)).or_insert_with(|| {
            let rig = Rig::of_skeleton(&skeleton, &path, root_bone(mixer, &skeleton), skeleton.get_global_basis(), &[])
                .ok()?;
            let clip = Some(animation).filter(|it| it.get_length() <= LONGEST_STRIDE)?;
            Some(rig.sample(&clip, FRAMES_PER_SECOND).stride_speed()? / scale)
        })
    });
    per_scale.map(|speed| speed * scale).filter(|speed| speed.is_normal())
}

impl Rig {
    fn of(player: &AnimationPlayer, body: &Node3D, pose_bones: &PackedStringArray) -> Result<Self, String> {
        let no_root = || format!("{} has no valid root_motion_track. Set that to the root bone.", player.get_name());
        let (node, space) = root_node(player).zip(root_space(player)).ok_or_else(no_root)?;
        // Rounded, so that copies of a character agree whichever way they face.
        let mut to_body = unscaled(body.get_global_basis()).transposed() * space.get_global_basis();
        to_body.rows = to_body.rows.map(|row| row.snapped(Vector3::splat(1e-4)));
        let path = player.get_root_motion_track();
        let skeleton = node.clone().try_cast::<Skeleton3D>().ok().filter(|_| path.get_subname_count() > 0);
        let Some(skeleton) = skeleton else {
            let rest = if node == space { Transform3D::IDENTITY } else { node.get_transform() };
            let root = Bone { track: path.to_string(), rest };
            return Ok(Self { to_body, motion_scale: 1.0, root, chains: Vec::new() });
        };
        let root = root_bone(player, &skeleton).ok_or_else(no_root)?;
        Self::of_skeleton(&skeleton, &path, Some(root), to_body, pose_bones.as_slice())
    }

    /// `path` is that of any of its bones' tracks. With no `root`, bones are measured from the skeleton's origin.
    fn of_skeleton(
        skeleton: &Skeleton3D,
        path: &NodePath,
        root: Option<i32>,
        to_body: Basis,
        pose_bones: &[GString],
    ) -> Result<Self, String> {
        let bone = |index: i32| Bone {
            track: format!("{}:{}", path.get_concatenated_names(), skeleton.get_bone_name(index)),
            rest: skeleton.get_bone_rest(index),
        };
        let parent = |&index: &i32| Some(skeleton.get_bone_parent(index)).filter(|&up| up >= 0);
        let lineage = |end: i32| {
            let mut chain: Vec<i32> = std::iter::successors(Some(end), parent).collect();
            if let Some(root) = root {
                chain.truncate(chain.iter().position(|&index| index == root)?);
            }
            Some(chain.into_iter().rev().map(bone).collect::<Vec<_>>())
        };
        let mut chains = Vec::new();
        for name in pose_bones {
            let chain = Some(skeleton.find_bone(name)).filter(|&index| index >= 0).and_then(lineage);
            chains.push(chain.ok_or_else(|| format!("there is no bone `{name}` under the root. Change pose_bones."))?);
        }
        if pose_bones.is_empty() {
            let mut bones: Vec<i32> = (0..skeleton.get_bone_count()).filter(|&index| Some(index) != root).collect();
            let is_named = |index: i32, part| names::is_bone_for(part, &skeleton.get_bone_name(index).to_string());
            let rank = |index: i32| {
                let by_name = ["toe", "toes", "ball", "foot"].iter().position(|part| is_named(index, part));
                let height = (to_body * skeleton.get_bone_global_rest(index).origin).y;
                (
                    by_name.unwrap_or(4 + usize::from(!skeleton.get_bone_children(index).is_empty())),
                    (height * 1e4) as i32,
                )
            };
            bones.sort_by_cached_key(|&index| rank(index));
            chains.extend(bones.into_iter().filter_map(lineage).take(FEET));
        }
        let above = root.as_ref().and_then(parent);
        let to_body = above.map_or(to_body, |above| to_body * skeleton.get_bone_global_rest(above).basis);
        let root = root.map_or(Bone { track: String::new(), rest: Transform3D::IDENTITY }, bone);
        Ok(Self { to_body, motion_scale: skeleton.get_motion_scale(), root, chains })
    }

    fn sample(&self, animation: &Animation, frames_per_second: f32) -> Clip {
        let (seconds, loops) = (animation.get_length(), animation.get_loop_mode() == LoopMode::LINEAR);
        let root = self.reader(animation, &self.root);
        let chains = self.chains.iter().map(|chain| chain.iter().map(|bone| self.reader(animation, bone)).collect());
        let chains: Vec<Vec<_>> = chains.collect();
        let to_rest = self.to_body * self.root.rest.basis;
        let ahead = unscaled(to_rest).transposed() * Vector3::FORWARD;
        let level = |vector: Vector3| Vec2::new(vector.x, vector.z);
        let steps = (seconds * frames_per_second).round().max(1.0);
        let frames = (0..=steps as u32).map(|step| {
            let time = f64::from(seconds) * f64::from(step) / f64::from(steps);
            let placed = root(time);
            let heading = level(self.to_body * placed.basis * ahead).normalize_or(Vec2::NEG_Y);
            let joint =
                |chain: &Vec<_>| chain.iter().fold(Transform3D::IDENTITY, |above, bone: &Reader| above * bone(time));
            Frame {
                root: Place { position: level(self.to_body * placed.origin), heading },
                joints: chains.iter().map(|chain| to_core(to_rest * joint(chain).origin)).collect(),
            }
        });
        Clip { seconds, loops, frames: frames.collect() }
    }

    fn reader<'a>(&self, animation: &'a Animation, bone: &Bone) -> Reader<'a> {
        let [position, rotation] =
            [TrackType::POSITION_3D, TrackType::ROTATION_3D].map(|ty| track_of(animation, bone, ty));
        let (rest, scale) = (bone.rest, self.motion_scale);
        Box::new(move |time| {
            let turned = |track| Basis::from_quaternion(animation.rotation_track_interpolate(track, time));
            Transform3D {
                basis: rotation.map_or(rest.basis, |track| turned(track) * Basis::from_scale(rest.basis.get_scale())),
                origin: position.map_or(rest.origin, |track| animation.position_track_interpolate(track, time) * scale),
            }
        })
    }
}

/// Gives a bone's transform at a time.
type Reader<'a> = Box<dyn Fn(f64) -> Transform3D + 'a>;

fn track_of(animation: &Animation, bone: &Bone, ty: TrackType) -> Option<i32> {
    let track = animation.find_track(bone.track.as_str(), ty);
    (track >= 0 && animation.track_is_enabled(track) && animation.track_get_key_count(track) != 0).then_some(track)
}
