//! Hot reload: replaces a tree in the running game with the one that the editor has saved.

use std::rc::Rc;

use godot::classes::ResourceLoader;
use godot::classes::resource_loader::CacheMode;
use godot::prelude::*;

use crate::brain::tree::BehaviorTreeResource;

const PROPERTIES: [&str; 5] = ["blackboard", "key_details", "shared_keys", "is_2d", "root"];

/// Restarts the brains that run the tree, also as a subtree, and gives their number. On an error the old tree stays.
pub fn tree(path: &str) -> Result<usize, String> {
    let mut loader = ResourceLoader::singleton();
    let Some(mut held) = loader.get_cached_ref(path) else { return Ok(0) };
    // Bypass the cache. Loading over the cached tasks would keep old values that the file omits as defaults.
    let fresh = loader.load_ex(path).cache_mode(CacheMode::IGNORE).done();
    let fresh = fresh.and_then(|fresh| fresh.try_cast::<BehaviorTreeResource>().ok()).ok_or("it does not load")?;
    if let Some(error) = BehaviorTreeResource::compile(&fresh).0.findings.iter().find(|finding| finding.is_error()) {
        return Err(error.to_string());
    }

    let with_program = |(_, brain): (_, Gd<crate::brain::AIBrain>)| {
        let tree = brain.get("behavior").try_to::<Gd<BehaviorTreeResource>>().ok()?;
        Some((brain, BehaviorTreeResource::program(&tree), tree))
    };
    let mut brains: Vec<_> = super::brains().into_iter().filter_map(with_program).collect();
    PROPERTIES.into_iter().for_each(|property| held.set(property, &fresh.get(property)));
    brains.retain(|(_, before, tree)| !Rc::ptr_eq(before, &BehaviorTreeResource::program(tree)));
    // A task that is aborted may free any brain.
    for (brain, ..) in brains.iter().filter(|entry| entry.0.is_instance_valid()) {
        brain.clone().upcast::<Object>().call("restart", &[]);
    }
    Ok(brains.len())
}
