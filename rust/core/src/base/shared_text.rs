//! Constant words as shared strings, so that a fact, an event or a signal that carries one allocates nothing.

/// An `Rc<String>` of a constant word, or of the word at an index into a constant list. It is made once on each thread,
/// since an `Rc` cannot be a `static`.
macro_rules! shared_text {
    ($word:expr) => {
        shared_text!([$word], 0)
    };
    ($words:expr, $index:expr) => {{
        thread_local! {
            static SHARED: Vec<std::rc::Rc<String>> = $words.iter().map(|it| it.to_string().into()).collect();
        }
        SHARED.with(|words| words[$index].clone())
    }};
}

pub(crate) use shared_text;
