//! Records the emissions of a signal.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;

use crate::TestContext;

/// The emissions of one signal on the main thread, from [`TestContext::record`].
#[derive(Clone, Debug, Default)]
pub struct SignalRecorder {
    emissions: Rc<RefCell<Vec<Vec<Variant>>>>,
}

impl SignalRecorder {
    /// How often the signal was emitted.
    pub fn count(&self) -> usize {
        self.emissions.borrow().len()
    }

    /// The arguments of each emission, oldest first.
    pub fn emissions(&self) -> Vec<Vec<Variant>> {
        self.emissions.borrow().clone()
    }

    /// The arguments of the newest emission.
    pub fn last(&self) -> Option<Vec<Variant>> {
        self.emissions.borrow().last().cloned()
    }

    /// Forgets the emissions so far.
    pub fn clear(&self) {
        self.emissions.take();
    }

    #[track_caller]
    pub(crate) fn connect(context: &TestContext, object: Gd<Object>, name: &str) -> SignalRecorder {
        assert!(object.has_signal(name), "{} has no signal {name:?}", object.get_class());
        let recorder = SignalRecorder::default();
        let emissions = Rc::clone(&recorder.emissions);
        let callable = Callable::from_fn("SignalRecorder", move |arguments| {
            emissions.borrow_mut().push(arguments.iter().copied().cloned().collect());
        });
        // A `Signal` does not keep its object alive.
        let signal = Signal::from_object_signal(&object, name);
        signal.connect(&callable);
        let recorded = recorder.clone();
        context.defer(move || {
            if signal.object().is_some() && signal.is_connected(&callable) {
                signal.disconnect(&callable);
            }
            recorded.clear();
        });
        recorder
    }
}
