//! The `NavigationAgent3D` that a brain wraps. It holds the settings; Wits does its work.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::{NavigationAgent3D, NavigationServer3D};
use godot::prelude::*;
use wits_core::motion::{Avoidance, Navigation};

use super::paths::QuerySettings;

pub struct Guide {
    node: Gd<NavigationAgent3D>,
    pub rid: Rid,
}

impl Guide {
    /// The agent that steers `body`: it must be a child, as it must for the engine.
    pub fn find(body: &Gd<Node>) -> Option<Self> {
        let mut children = (0..body.get_child_count()).filter_map(|index| body.get_child(index));
        children
            .find_map(|child| child.try_cast::<NavigationAgent3D>().ok())
            .map(|node| Self { rid: node.get_rid(), node })
    }

    pub fn is_alive(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    pub fn map(&self) -> Rid {
        self.node.get_navigation_map()
    }

    /// Switches off what the engine would do for the agent on every frame. The game may have switched it on again.
    pub fn take_over(&mut self, server: &mut Gd<NavigationServer3D>) {
        if self.node.is_physics_processing_internal() {
            self.node.set_physics_process_internal(false);
        }
        if server.agent_get_avoidance_enabled(self.rid) {
            server.agent_set_avoidance_enabled(self.rid, false);
        }
    }

    pub fn hand_back(mut self) {
        if self.node.is_instance_valid() {
            let is_inside = self.node.is_inside_tree();
            self.node.set_physics_process_internal(is_inside);
            NavigationServer3D::singleton().agent_set_avoidance_enabled(self.rid, self.node.get_avoidance_enabled());
        }
    }

    pub fn navigation(&self, settings: &QuerySettings) -> Navigation {
        let node = &self.node;
        let avoidance = node.get_avoidance_enabled().then(|| Avoidance {
            layers: node.get_avoidance_layers(),
            mask: node.get_avoidance_mask(),
            priority: node.get_avoidance_priority(),
            horizon: node.get_time_horizon_agents(),
            max_speed: node.get_max_speed(),
        });
        let mut hasher = DefaultHasher::new();
        (settings.postprocessing, settings.most_polygons, settings.simplify.map(f32::to_bits)).hash(&mut hasher);
        [settings.longest, settings.widest, settings.search_distance].map(f32::to_bits).hash(&mut hasher);
        Navigation {
            layers: node.get_navigation_layers(),
            query: hasher.finish(),
            needs_mesh: true,
            radius: node.get_radius(),
            height: node.get_height(),
            avoidance,
        }
    }

    pub fn query_settings(&self) -> QuerySettings {
        let node = &self.node;
        QuerySettings {
            postprocessing: node.get_path_postprocessing(),
            simplify: node.get_simplify_path().then(|| node.get_simplify_epsilon()),
            longest: node.get_path_return_max_length(),
            widest: node.get_path_return_max_radius(),
            most_polygons: node.get_path_search_max_polygons(),
            search_distance: node.get_path_search_max_distance(),
        }
    }
}
