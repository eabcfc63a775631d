//! Recording where an agent is, what it has sensed, and what is around it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use slotmap::Key;

use super::aspects::{Alert, Cone, Latest, Pose, Remembered, Sound, TargetMarker, from_above};
use super::{Entry, Millis, SceneInfo, Sources};
use crate::base::ids::{AgentId, SpaceId};
use crate::navigation::navmesh::Mesh;

const FIGURE_INTERVAL: Millis = 100;
const OUTLINE_INTERVAL: Millis = 250;
const MOST_FIGURES: usize = 256;
const MOST_SOUNDS_IN_A_FRAME: usize = 16;
const MOST_REMEMBERED: usize = 16;
/// Tenths of a second by which a remembered time may shift without being recorded as a change. Ages and the recording's
/// clock round differently.
const CLOCK_JITTER: u32 = 1;

fn degrees(direction: Vec2) -> i16 {
    direction.to_angle().to_degrees().round() as i16
}

pub(super) fn sample_body(sources: Sources, id: AgentId, scene: &dyn SceneInfo, latest: &mut Latest) {
    let moved = sources.motion.pose(id).map(|pose| (pose.position, pose.forward));
    let place = moved.or_else(|| Some((scene.position(sources.brains.agents[id].body)?, Vec3::NEG_Z)));
    let place = place.filter(|(position, forward)| position.is_finite() && forward.is_finite());
    latest.pose(place.map(|(at, forward)| Pose { position: from_above(at), heading: degrees(forward.xz()) }));
    latest.path(sources.motion.path_points(id).map(from_above).collect());

    let Some((position, forward)) = place else { return };
    let into_body = Vec2::new(forward.x, -forward.z);
    let mut cones = Vec::new();
    for (sensor, tuning) in sources.senses.working_sensors_of(id) {
        let eyes = scene.sensor_pose(sensor);
        let offset = (into_body.rotate(eyes.translation.xz() - position.xz()) * 10.0).round() / 10.0;
        let turn = degrees(into_body.rotate(-eyes.z_axis.xz()));
        cones.push(Cone { offset, turn, range: tuning.sight_range, angle: tuning.field_of_view });
        if tuning.peripheral_field_of_view > tuning.field_of_view {
            cones.push(Cone { offset, turn, range: tuning.peripheral_range, angle: tuning.peripheral_field_of_view });
        }
    }
    latest.cones(cones);
}

pub(super) fn sample_memory(sources: Sources, id: AgentId, now: Millis, scene: &dyn SceneInfo, latest: &mut Latest) {
    let senses = sources.senses;
    let target = senses.target_of(id).map(|contact| contact.node);
    let (awareness, level) = senses.awareness_of(id, None);
    let name = target.and_then(|node| scene.name(node)).unwrap_or_default();
    latest.alert(Alert { target: name, awareness: awareness.round() as u8, level: level as u8 });

    let tenths = |age: f32| (f64::from(now) / 100.0 - f64::from(age) * 10.0).round() as i32;
    let (chosen, others) = (senses.target_of(id), senses.contacts_of(id).filter(|it| Some(it.node) != target));
    let contacts = chosen.into_iter().chain(others).take(MOST_REMEMBERED).map(|contact| Remembered {
        name: scene.name(contact.node).unwrap_or_default(),
        position: from_above(contact.origin),
        sense: senses.names.text(contact.sense).to_string(),
        sensed_at: (!contact.visible).then(|| tenths(contact.age)),
        awareness: Some(contact.awareness.round() as u8),
        is_chosen: Some(contact.node) == target,
    });
    let noise = senses.noise_of(id).map(|noise| Remembered {
        name: scene.name(noise.source).unwrap_or_default(),
        position: from_above(noise.position),
        sense: senses.names.text(noise.kind).to_string(),
        sensed_at: Some(tenths(noise.age)),
        awareness: None,
        is_chosen: false,
    });
    let mut memory: Vec<Remembered> = contacts.chain(noise).collect();
    for (new, old) in memory.iter_mut().zip(latest.memory.iter().flatten()) {
        if new.sensed_at.zip(old.sensed_at).is_some_and(|(new, old)| new.abs_diff(old) <= CLOCK_JITTER) {
            new.sensed_at = old.sensed_at;
        }
    }
    latest.memory(memory);
}

/// What was last recorded of a space, to compare the next sample with.
#[derive(Default)]
pub(super) struct Surroundings {
    /// The version of each navmesh that an agent walks on. A grid has one navmesh for each width of body.
    mesh_versions: Vec<u64>,
    next_outline: Millis,
    figures: Option<Vec<TargetMarker>>,
    next_figures: Millis,
    first_unheard: Option<u64>,
}

impl Surroundings {
    pub fn sample(
        &mut self,
        sources: Sources,
        space: SpaceId,
        now: Millis,
        scene: &dyn SceneInfo,
        out: &mut Vec<Entry>,
    ) {
        let key = space.data().as_ffi();
        let (noises, next) = sources.senses.noises_since(space, self.first_unheard.unwrap_or(u64::MAX));
        self.first_unheard = Some(next);
        let sounds = noises.map(|(position, radius)| Sound { position: from_above(position), radius });
        out.extend(sounds.take(MOST_SOUNDS_IN_A_FRAME).map(|sound| Entry::Sound(key, sound)));

        if now >= self.next_figures {
            self.next_figures = now.saturating_add(FIGURE_INTERVAL);
            let figure =
                |node| Some(TargetMarker { name: scene.name(node)?, position: from_above(scene.position(node)?) });
            let figures: Vec<_> =
                sources.senses.brainless_targets(space).filter_map(figure).take(MOST_FIGURES).collect();
            if self.figures.as_ref() != Some(&figures) {
                out.push(Entry::Figures(key, self.figures.insert(figures).clone()));
            }
        }
        if now >= self.next_outline {
            self.next_outline = now.saturating_add(OUTLINE_INTERVAL);
            let members = sources.brains.agents.iter().filter(|entry| entry.1.space == Some(space));
            let mut meshes: Vec<&Mesh> = Vec::new();
            for (mesh, ..) in members.filter_map(|(id, _)| sources.motion.mesh(id)) {
                if !meshes.iter().any(|&known| std::ptr::eq(known, mesh)) {
                    meshes.push(mesh);
                }
            }
            let versions: Vec<u64> = meshes.iter().map(|mesh| mesh.version()).collect();
            if !versions.is_empty() && versions != self.mesh_versions {
                self.mesh_versions = versions;
                let mut lines = Vec::new();
                for mesh in meshes {
                    mesh.borders(u32::MAX, |border| lines.push([border.from, border.to].map(from_above)));
                }
                out.push(Entry::Outline(key, lines));
            }
        }
    }
}
