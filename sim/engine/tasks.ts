/** Something to do once the events of this instant have fired, however often it is requested until then. */
export class Task {
  readonly phase: number;
  readonly run: () => void;
  isRequested = false;
  next: Task | undefined = undefined;
  readonly #list: TaskList;

  constructor(list: TaskList, phase: number, run: () => void) {
    this.#list = list;
    this.phase = phase;
    this.run = run;
  }

  request(): void {
    if (!this.isRequested) this.#list.add(this);
  }
}

/** The requested tasks, by phase and then in order of request. There are few, as each component has one or two. */
export class TaskList {
  first: Task | undefined = undefined;

  add(task: Task): void {
    let before: Task | undefined;
    let after = this.first;
    for (; after && after.phase <= task.phase; after = after.next) before = after;
    task.isRequested = true;
    task.next = after;
    if (before) before.next = task;
    else this.first = task;
  }

  /** Runs the first one. */
  run(task: Task): void {
    this.first = task.next;
    task.isRequested = false;
    task.run();
  }
}
