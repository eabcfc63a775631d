//! Assigns roles to a squad's members.

use super::Role;

/// A squad of n members has the first n of these roles. A larger one repeats [`SPARE`] for the rest.
const FIRST: [Role; 5] = [Role::Leader, Role::Flank, Role::Suppress, Role::Assault, Role::Support];
const SPARE: [Role; 3] = [Role::Assault, Role::Suppress, Role::Flank];

/// Gives each member one of the roles that a squad of this size has. As many as can keep the role that they had, so a
/// death changes the work of one member at most.
pub fn deal(held: &[Option<Role>]) -> Vec<Role> {
    let mut open: Vec<Role> = FIRST.into_iter().chain(SPARE.into_iter().cycle()).take(held.len()).collect();
    let mut keep = |role: Option<Role>| Some(open.remove(open.iter().position(|&it| Some(it) == role)?));
    let kept: Vec<Option<Role>> = held.iter().map(|&role| keep(role)).collect();
    let mut vacant = open.into_iter();
    kept.into_iter().map(|role| role.or_else(|| vacant.next()).unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_death_leaves_one_leader_and_changes_one_role_at_most() {
        for size in 2..12 {
            let before = deal(&vec![None; size]);
            for dead in 0..size {
                let mut held: Vec<Option<Role>> = before.iter().copied().map(Some).collect();
                held.remove(dead);
                let after = deal(&held);
                assert_eq!(after.iter().filter(|&&role| role == Role::Leader).count(), 1);
                assert!(after.iter().zip(&held).filter(|(new, old)| Some(**new) != **old).count() <= 1);
            }
        }
    }
}
