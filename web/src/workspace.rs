//! What every component is given: the state, and the means to change it and to ask the worker.

use std::ops::Deref;
use std::rc::Rc;

use understudy_protocol::{Edit, Question};
use yew::prelude::*;

use crate::engine::Engine;
use crate::state::{Change, State};

/// The state in it is that of the render which made it.
#[derive(Clone)]
pub(crate) struct Workspace {
    state: Rc<State>,
    dispatcher: UseReducerDispatcher<State>,
    pub engine: Engine,
}

impl Workspace {
    pub(crate) fn new(state: &UseReducerHandle<State>, engine: Engine) -> Self {
        Self { state: Rc::new(State::clone(state)), dispatcher: state.dispatcher(), engine }
    }

    pub(crate) fn update(&self, change: impl FnOnce(&mut State) + 'static) {
        self.dispatcher.dispatch(Change::new(change));
    }

    /// An event handler that changes the state.
    pub(crate) fn on<E: 'static>(
        &self,
        change: impl FnOnce(&mut State, E) + Clone + 'static,
    ) -> Callback<E> {
        let dispatcher = self.dispatcher.clone();
        Callback::from(move |event| {
            let change = change.clone();
            dispatcher.dispatch(Change::new(|state| change(state, event)));
        })
    }

    /// Asks the worker, and changes the state by its answer.
    pub(crate) fn ask<Q: Question + 'static>(
        &self,
        question: Q,
        then: impl FnOnce(&mut State, Q::Answer) + 'static,
    ) {
        let dispatcher = self.dispatcher.clone();
        self.engine.ask(question, move |answer| {
            dispatcher.dispatch(Change::new(|state| then(state, answer)));
        });
    }

    /// An event handler that has the worker edit the project's files.
    pub(crate) fn edit<E>(&self, edit: impl Fn(E) -> Edit + 'static) -> Callback<E> {
        let (engine, done) = (self.engine.clone(), self.on(State::take_edit));
        Callback::from(move |event| engine.edit(edit(event), done.clone()))
    }
}

impl Deref for Workspace {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl PartialEq for Workspace {
    fn eq(&self, other: &Self) -> bool {
        self.changes == other.changes
    }
}

#[hook]
pub(crate) fn use_workspace() -> Workspace {
    use_context().expect("App provides the workspace")
}

/// The worker's answer, asked for again after each run. The old one stays until the new one comes.
#[hook]
pub(crate) fn use_answer<Q>(question: Option<Q>) -> Option<Rc<Q::Answer>>
where
    Q: Question + Clone + PartialEq + 'static,
{
    use_exchange(question).map(|(answer, _)| answer)
}

/// As [`use_answer`], with the question that it answers.
#[hook]
pub(crate) fn use_exchange<Q>(question: Option<Q>) -> Option<(Rc<Q::Answer>, Q)>
where
    Q: Question + Clone + PartialEq + 'static,
{
    let workspace = use_workspace();
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_effect_with((question, workspace.results.revision), move |(question, _)| {
        let asked = question.clone().map(|question| {
            let engine = &workspace.engine;
            engine
                .ask(question.clone(), move |answer| setter.set(Some((Rc::new(answer), question))))
        });
        || asked.into_iter().for_each(|asked| asked.withdraw())
    });
    (*answer).clone()
}
