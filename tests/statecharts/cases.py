"""Prints random nested machines as Wiles assets, each with what Sismic does when sent random events.

Usage: cases.py COUNT. `random_statecharts_agree_with_sismic` in the runtime's tests reads the lines.
"""

import json
import random
import sys
from dataclasses import dataclass, field

from sismic import model
from sismic.interpreter import Interpreter

EVENTS = ["hit", "land", "noise"]
# These read the same in both languages. Every row adds one to `n`.
GUARDS = ["n % 2 == 0", "n % 3 == 1", "n % 5 < 3"]


@dataclass
class State:
    name: str
    choice: bool = False
    history: bool = False
    children: list = field(default_factory=list)
    rows: list = field(default_factory=list)


@dataclass
class Row:
    name: str
    sources: list
    path: list
    """Its target, then the states that it enters within that."""
    event: str = ""
    guard: str = ""
    from_any: bool = False


def fill(rng, parent, depth):
    """Gives `parent` a machine, whose first state is the initial one."""
    states = [State(f"{parent.name}{nth}") for nth in range(rng.randint(2, 5))]
    for state in rng.sample(states, len(states) - 1):
        state.choice = rng.random() < 0.3
    resting = [state for state in states if not state.choice]
    for state in resting:
        if depth < 3 and rng.random() < 0.5 - 0.1 * depth:
            state.history = rng.random() < 0.6
            fill(rng, state, depth + 1)
    parent.children = states

    def add(sources, target, **clauses):
        path = [target]
        while path[-1].children and rng.random() < 0.35:
            path.append(rng.choice(path[-1].children))
        parent.rows.append(Row(f"{parent.name}r{len(parent.rows)}", sources, path, **clauses))

    # A choice leads only to later ones, so that there is no loop, and its last row always holds.
    for nth, state in enumerate(states):
        if state.choice:
            for guard in [*rng.sample(GUARDS, rng.randint(0, 2)), ""]:
                add([state], rng.choice(resting + states[nth + 1 :]), guard=guard)
    for _ in range(rng.randint(2, 7)):
        event, target = rng.choice(EVENTS), rng.choice(states)
        guard = rng.choice(["", "", rng.choice(GUARDS), "payload > 1" if event == "noise" else ""])
        if rng.random() < 0.2:
            sources = [state for state in resting if state is not target]
            add(sources, target, event=event, guard=guard, from_any=True)
        else:
            sources = rng.sample(resting, min(len(resting), rng.randint(1, 2)))
            add(sources, target, event=event, guard=guard)


def assets(parent, name):
    states, rows = [], []
    for state in parent.children:
        run = f"Action(name: 'Say', args: {{'line': '~{state.name}~'}})"
        if state.children:
            run = f"StateMachine(asset: '{state.name}')"
            yield from assets(state, state.name)
        flags = f"choice: {state.choice}, history: {state.history}".lower()
        logs = f"on_enter: [Log(text: '+{state.name}')], on_exit: [Log(text: '-{state.name}')]"
        states.append(f"(id: '{state.name}', name: 'S', run: {run}, {flags}, {logs})")
    for row in parent.rows:
        sources = "from_any: true" if row.from_any else f"from: {[it.name for it in row.sources]}"
        to, *enter = [state.name for state in row.path]
        effects = f"[Log(text: '{row.name}'), Set(key: 'n', op: Add, value: 1)]"
        rows.append(
            f"(id: '{row.name}', {sources}, to: '{to}', enter: {enter}, "
            f"event: '{row.event}', when: '{row.guard}', effects: {effects})"
        )
    yield f"{name}.fsm", f"events: InOrder, states: [{', '.join(states)}], rows: [{', '.join(rows)}]"


def add_to_chart(chart, state, parent):
    logs = {"on_entry": f"log('+{state.name}')", "on_exit": f"log('-{state.name}')"} if parent else {}
    if not state.children:
        chart.add_state(model.BasicState(state.name, **logs), parent)
        return
    first, history = state.children[0].name, f"{state.name}history"
    initial = history if state.history else first
    chart.add_state(model.CompoundState(state.name, initial=initial, **logs), parent)
    for child in state.children:
        add_to_chart(chart, child, state.name)
    if state.history:
        chart.add_state(model.ShallowHistoryState(history, memory=first), state.name)
    for nth, row in enumerate(state.rows):
        for source in row.sources:
            transition = model.Transition(
                source.name,
                row.path[-1].name,
                event=row.event or None,
                guard=row.guard.replace("payload", "event.payload") or None,
                action=f"log('{row.name}'); n += 1",
                priority=-nth,
            )
            chart.add_transition(transition)


def case(seed):
    rng, root, chart, log = random.Random(seed), State("s"), model.Statechart("main"), []
    fill(rng, root, 0)
    add_to_chart(chart, root, None)
    interpreter = Interpreter(chart, initial_context={"log": log.append, "n": 0})
    ticks = []
    for _ in range(25):
        events = rng.choices(EVENTS, k=rng.choice([0, 1, 1, 2, 3, 5]))
        sent = [(event, rng.choice([1, 2]) if event == "noise" else None) for event in events]
        for event, payload in sent:
            interpreter.queue(event, payload=payload)
        interpreter.execute()
        # Only the state that a tick ends in starts its behaviour.
        if log:
            log.append(f"start Say({interpreter.configuration[-1]})")
        ticks.append((sent, ", ".join(log)))
        log.clear()
    return {"seed": seed, "files": list(assets(root, "main")), "ticks": ticks}


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        print(json.dumps(case(seed)))
