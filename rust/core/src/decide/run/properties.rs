//! An agent's copies of the properties that its expressions read.

use super::interpreter::Cx;
use crate::base::budget::Work;
use crate::base::value::Value;
use crate::decide::expr::Property;

impl Cx<'_> {
    /// The property as it was last read. Null while it has no owner.
    pub fn property(&self, property: &Property) -> Value {
        let copy = self.me().board.properties.get(property.index.get());
        copy.map_or(Value::Null, |value| self.null_if_freed(value))
    }

    /// Reads them all again, which may run scripts.
    #[inline]
    pub(super) fn read_properties(&mut self) {
        if !self.program.properties.is_empty() {
            self.read_each_property();
        }
    }

    fn read_each_property(&mut self) {
        let (program, body) = (self.program, self.me().body);
        for (index, property) in program.properties.iter().enumerate() {
            let owner = property.owner.map_or_else(|| self.null_if_freed(&Value::node(body)), |key| self.get(key));
            let mut value = Some(Value::Null);
            if owner != Value::Null {
                self.with_host(|host, access| value = host.read_property(access, body, &owner, property));
            }
            if value.is_none() && !property.reported.replace(true) {
                let owner = property.owner.map_or("body", |key| &program[key].name);
                let (label, path) = (&program.label, property.path.replace(':', "."));
                let problem = format!(
                    "{label}: `{owner}` has no property `{path}`, so it reads as null. Correct the name, or use a `call` task for a method."
                );
                self.host.report(self.me().brain, &problem);
            }
            let copies = &mut self.brains.agents[self.agent].board.properties;
            copies.resize(copies.len().max(index + 1), Value::Null);
            copies[index] = value.unwrap_or_default();
        }
        self.budget.charge(Work::Script);
        self.halted |= self.me().requests.abort;
    }
}
