//! The `bark` task, for spoken lines that allies do not repeat.

use std::rc::Rc;

use crate::combat::barks::{self, Bark, Topic};
use crate::decide::prelude::*;
use crate::tasks::combat_of;

pub const KIND: Kind = Kind {
    name: "bark",
    help: "Says a line through the brain's `barked` signal, unless it or an ally within 30 m said it lately, or is \
           still saying something that matters as much. Succeeds at once either way.",
    params: &[
        Param::text("line", "What it says. `{bearing}` becomes the compass direction of its target.").required(),
        Param::new("variants", Shape::Texts, "Other ways to say it. One of all is picked at random."),
        Param::number("priority", 0.0, "", "It speaks over a line of a lower priority."),
        Param::number("seconds", Bark::USUAL_DURATION, "s", "How long the line takes to say."),
        Param::number("cooldown", Bark::USUAL_COOLDOWN, "s", "How long until it or an ally may say it again."),
    ],
    timing: Timing::Instant,
    build: |b| {
        let (line, variants) = (b.text("line"), b.value("variants"));
        let variants = variants.items().iter().filter_map(Value::as_text).filter(|variant| !variant.is_empty());
        let lines: Vec<Rc<String>> = [&*line].into_iter().chain(variants).map(|line| Rc::new(line.into())).collect();
        let [priority, seconds, cooldown] = ["priority", "seconds", "cooldown"].map(|name| b.number(name));
        Box::new(Say { topic: Topic::of(&line), lines, priority, seconds, cooldown })
    },
    ..super::FIGHT
};

/// The `bark` task: says one of its lines, picked at random.
struct Say {
    lines: Vec<Rc<String>>,
    topic: Topic,
    priority: Number,
    seconds: Number,
    cooldown: Number,
}

impl Behavior for Say {
    fn tick(&self, cx: &mut Cx) -> Status {
        let line = self.lines[cx.random().below(self.lines.len())].clone();
        let (priority, duration, cooldown) = (self.priority.get(cx), self.seconds.time(cx), self.cooldown.time(cx));
        barks::bark(
            &mut combat_of(cx.brains, cx.game),
            cx.agent,
            &Bark { line, topic: self.topic, priority, duration, cooldown },
        );
        Status::Success
    }
}
