//! The `NavigationAgent3D` or `NavigationAgent2D` that a brain wraps. It holds the settings, takes a target and emits its
//! signals, while Wits does its work.

use glam::Vec3;
use godot::classes::navigation_path_query_parameters_3d::PathPostProcessing;
use godot::classes::{ClassDb, NavigationAgent2D, NavigationAgent3D};
use godot::obj::EngineEnum;
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::locomotion::{Avoidance, Go, Navigation, Pose};
use wits_core::tasks::movement::WALKING_SPEED;

use super::polygons::Server;
use crate::convert::id_of;
use crate::dimension::{Dimension, Point, Twin, either};
use crate::signals;

pub type AgentNode = Twin<NavigationAgent3D, NavigationAgent2D>;

/// The properties that Wits has no use for, each with what to do instead.
const UNUSED: [(&str, &str); 13] = [
    ("path_desired_distance", CORNERS),
    ("path_height_offset", CORNERS),
    ("path_max_distance", CORNERS),
    ("path_return_max_length", WHOLE_PATHS),
    ("path_return_max_radius", WHOLE_PATHS),
    ("path_search_max_polygons", WHOLE_PATHS),
    ("path_search_max_distance", WHOLE_PATHS),
    ("neighbor_distance", NEIGHBOURS),
    ("max_neighbors", NEIGHBOURS),
    ("time_horizon_obstacles", NEIGHBOURS),
    ("use_3d_avoidance", LEVEL),
    ("keep_y_velocity", LEVEL),
    ("debug_enabled", "add a WitsOverlay to see paths"),
];
const CORNERS: &str = "the brain follows corners exactly, and finds a new path when it must";
const WHOLE_PATHS: &str = "the brain always finds the whole path";
const NEIGHBOURS: &str = "the brain looks as far as `time_horizon_agents` needs";
const LEVEL: &str = "the brain avoids along the ground";

/// A body's navigation agent.
pub struct NavigationAgent {
    node: AgentNode,
    pub rid: Rid,
    /// Its map and navigation layers, when its settings were last read.
    read_on: (Rid, u32),
    /// Wits does its work. Otherwise it is the game's own.
    pub is_wrapped: bool,
    /// The engine's own agents see it, and avoid it.
    is_shown: bool,
    /// Its `target_position` at the last look, if there was one since it was wrapped.
    last_target: Option<Vec3>,
}

impl NavigationAgent {
    /// The agent that steers `body`: it must be a child, as it must for the engine.
    pub fn find(body: &Gd<Node>, dimension: Dimension) -> Option<Self> {
        let node = AgentNode::children_of(body).find(|it| it.dimension() == dimension)?;
        let rid = either!(&node, |node| node.get_rid());
        Some(Self { rid, node, read_on: (Rid::Invalid, 0), is_wrapped: false, is_shown: false, last_target: None })
    }

    pub fn id(&self) -> NodeId {
        either!(&self.node, |node| id_of(node))
    }

    pub fn is_alive(&self) -> bool {
        either!(&self.node, |node| node.is_instance_valid() && node.is_inside_tree())
    }

    pub fn map(&self) -> Rid {
        either!(&self.node, |node| node.get_navigation_map())
    }

    fn ground(&self) -> (Rid, u32) {
        (self.map(), either!(&self.node, |node| node.get_navigation_layers()))
    }

    pub fn has_changed_ground(&self) -> bool {
        !self.is_alive() || self.ground() != self.read_on
    }

    /// Switches off what the engine would do for the agent on every frame. The game may have switched it on again.
    pub fn wrap(&mut self, server: &mut Server) {
        self.is_wrapped = true;
        either!(&mut self.node, |node| if node.is_physics_processing_internal() {
            node.set_physics_process_internal(false);
        });
        // The server queues its orders, so it cannot say whether the node has just switched its avoidance on.
        either!(server, |server| if either!(&self.node, |node| node.get_avoidance_enabled()) {
            server.agent_set_avoidance_enabled(self.rid, self.is_shown);
        });
    }

    pub fn hand_back(&mut self, server: &mut Server) {
        (self.is_shown, self.last_target) = (false, None);
        either!(&mut self.node, |node| if std::mem::take(&mut self.is_wrapped) && node.is_instance_valid() {
            let is_inside = node.is_inside_tree();
            node.set_physics_process_internal(is_inside);
            either!(server, |server| server.agent_set_avoidance_enabled(self.rid, node.get_avoidance_enabled()));
        });
    }

    /// Tells the engine's avoidance where the body is, or with `None` takes it out again.
    pub fn show(&mut self, server: &mut Server, pose: Option<Pose>) {
        if !self.is_wrapped || !either!(&self.node, |node| node.is_instance_valid()) {
            return;
        }
        either!(server, |server| {
            if std::mem::replace(&mut self.is_shown, pose.is_some()) != pose.is_some() {
                server.agent_set_avoidance_enabled(self.rid, pose.is_some());
            }
            if let Some(pose) = pose {
                server.agent_set_position(self.rid, Point::from_metres(pose.position));
                server.agent_set_velocity(self.rid, Point::from_metres(pose.velocity));
                server.agent_set_velocity_forced(self.rid, Point::from_metres(pose.velocity));
            }
        });
    }

    /// The journey to `target_position`, if the game has set that since the last call.
    ///
    /// The node has no signal for it. But setting it clears the node's last path result, even if the value is the same, so
    /// an empty result is given a mark, and one that has lost its mark was cleared. So does a change of map or layers.
    pub fn take_target(&mut self) -> Option<Go> {
        let (target, was_cleared) = either!(&self.node, |node| {
            let mut result = node.is_instance_valid().then(|| node.get_current_navigation_result())??;
            let was_cleared = result.get_path_owner_ids().is_empty() && result.get_path().is_empty();
            if was_cleared {
                result.set_path_owner_ids(&PackedInt64Array::from([0]));
            }
            (node.get_target_position().to_metres(), was_cleared)
        });
        let is_set = match self.last_target.replace(target) {
            Some(last) => last != target || was_cleared && !self.has_changed_ground(),
            None => was_cleared && target != Vec3::ZERO,
        };
        is_set.then(|| {
            let metres = |length| self.node.dimension().to_metres(length);
            let (speed, within) =
                either!(&self.node, |node| (node.get_max_speed(), node.get_target_desired_distance()));
            let speed = if is_changed(&self.node.node(), "max_speed") { metres(speed) } else { WALKING_SPEED as f32 };
            Go { goal: target, speed, within: metres(within), stop: true }
        })
    }

    pub fn read(&mut self) -> Navigation {
        self.read_on = self.ground();
        let metres = |length| self.node.dimension().to_metres(length);
        let height =
            if let Twin::Spatial(node) = &self.node { node.get_height() } else { Navigation::default().height };
        either!(&self.node, |node| Navigation {
            layers: self.read_on.1,
            // A path that is pulled tight has no needless corner, so that is what simplifying comes to.
            edge_centred: node.get_path_postprocessing().ord() != PathPostProcessing::CORRIDORFUNNEL.ord()
                && !node.get_simplify_path(),
            reports_path: ["path_changed", "waypoint_reached"].into_iter().any(|it| signals::is_awaited(self.id(), it)),
            needs_mesh: true,
            radius: metres(node.get_radius()),
            height,
            avoidance: node.get_avoidance_enabled().then(|| Avoidance {
                layers: node.get_avoidance_layers(),
                mask: node.get_avoidance_mask(),
                priority: node.get_avoidance_priority(),
                horizon: node.get_time_horizon_agents(),
                max_speed: metres(node.get_max_speed()),
            }),
        })
    }
}

/// Whether the node has this property, at another value than its default.
fn is_changed(node: &Gd<Node>, property: &str) -> bool {
    let default = ClassDb::singleton().class_get_property_default_value(&StringName::from(&node.get_class()), property);
    node.get(property) != default
}

/// A warning for each property that is set, and that a brain which moves the body does not use.
pub fn unused_properties(agent: &AgentNode) -> impl Iterator<Item = String> {
    let node = agent.node();
    let name = node.get_name();
    let changed = UNUSED.into_iter().filter(move |(property, _)| is_changed(&node, property));
    changed.map(move |(property, instead)| format!("{name}'s `{property}` has no effect: {instead}. Reset it."))
}
