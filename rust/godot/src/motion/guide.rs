//! The navigation agent that a brain wraps. It holds the settings; Wits does its work.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::{NavigationAgent2D, NavigationAgent3D};
use godot::prelude::*;
use wits_core::locomotion::{Avoidance, Navigation};

use super::paths::QuerySettings;
use super::polygons::Server;
use crate::dimension::{Dimension, Twin, either};

pub struct Guide {
    node: Twin<NavigationAgent3D, NavigationAgent2D>,
    pub rid: Rid,
    /// Its map and navigation layers, when its settings were last read.
    read_on: (Rid, u32),
}

impl Guide {
    /// The agent that steers `body`: it must be a child, as it must for the engine.
    pub fn find(body: &Gd<Node>, dimension: Dimension) -> Option<Self> {
        let node =
            Twin::<NavigationAgent3D, NavigationAgent2D>::children_of(body).find(|it| it.dimension() == dimension)?;
        Some(Self { rid: either!(&node, |node| node.get_rid()), node, read_on: (Rid::Invalid, 0) })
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
    pub fn take_over(&mut self, server: &mut Server) {
        self.read_on = self.ground();
        either!(&mut self.node, |node| if node.is_physics_processing_internal() {
            node.set_physics_process_internal(false);
        });
        // The server queues its orders, so it cannot say whether the node has just switched its avoidance on.
        either!(server, |server| if either!(&self.node, |node| node.get_avoidance_enabled()) {
            server.agent_set_avoidance_enabled(self.rid, false);
        });
    }

    pub fn hand_back(self, server: &mut Server) {
        either!(self.node, |mut node| if node.is_instance_valid() {
            let is_inside = node.is_inside_tree();
            node.set_physics_process_internal(is_inside);
            either!(server, |server| server.agent_set_avoidance_enabled(self.rid, node.get_avoidance_enabled()));
        });
    }

    pub fn navigation(&self, settings: &QuerySettings) -> Navigation {
        let metres = |length| self.node.dimension().to_metres(length);
        let mut hasher = DefaultHasher::new();
        (settings.postprocessing, settings.most_polygons, settings.simplify.map(f32::to_bits)).hash(&mut hasher);
        [settings.longest, settings.widest, settings.search_distance].map(f32::to_bits).hash(&mut hasher);
        let height =
            if let Twin::Spatial(node) = &self.node { node.get_height() } else { Navigation::default().height };
        either!(&self.node, |node| Navigation {
            layers: node.get_navigation_layers(),
            query: hasher.finish(),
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

    pub fn query_settings(&self) -> QuerySettings {
        either!(&self.node, |node| QuerySettings {
            postprocessing: node.get_path_postprocessing().ord(),
            simplify: node.get_simplify_path().then(|| node.get_simplify_epsilon()),
            longest: node.get_path_return_max_length(),
            widest: node.get_path_return_max_radius(),
            most_polygons: node.get_path_search_max_polygons(),
            search_distance: node.get_path_search_max_distance(),
        })
    }
}
