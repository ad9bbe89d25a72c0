import {
  type Cells,
  dayOf,
  emptyProfile,
  mergeInto,
  mergeRow,
  nameOf,
  type Profile,
  type ProfileKey,
  prune,
  type Table,
  type Tables,
} from "../../store/index.js";

const NEW_ROWS_BETWEEN_PRUNINGS = 2000;
const DAILY: Partial<Record<Table, Table>> = { total: "day", mode: "modeDay", tool: "toolDay" };

/** One model's profile in this process: what the store last said plus what has happened since. */
export class ProfileCache {
  profile: Profile;
  /** What the store has yet to be sent. */
  delta: Profile;
  loaded = false;
  /** On the monotonic clock: until then, the store is not read again. */
  freshUntil = 0;
  /** The last day on which its rules were brought up to date. */
  reviewedOn: number | undefined;
  loading: Promise<void> | undefined;
  #newRows = 0;

  constructor(
    readonly key: ProfileKey,
    private readonly now: () => number,
    private readonly onChange: (cache: ProfileCache) => void,
  ) {
    this.profile = emptyProfile(key);
    this.delta = emptyProfile(key);
  }

  /** What is added to the total, a mode or a tool is added to the day of `at` too. */
  add<T extends Table>(table: T, key: Tables[T]["key"], cells: Cells<T>, at?: number): void {
    this.#merge(nameOf(table, key), cells);
    const daily = DAILY[table];
    if (daily) this.#merge(nameOf(daily, [String(dayOf(at ?? this.now())), ...key]), { ...cells, at: 0 });
    this.onChange(this);
  }

  #merge(name: string, cells: Readonly<Record<string, number | undefined>>): void {
    if (this.delta.rows[name] === undefined) this.#newRows++;
    mergeRow(this.profile, name, cells);
    mergeRow(this.delta, name, cells);
    if (this.#newRows >= NEW_ROWS_BETWEEN_PRUNINGS) {
      this.#newRows = 0;
      for (const profile of [this.profile, this.delta]) prune(profile, this.now());
    }
  }

  /** Takes in revised records. */
  revise(delta: Profile | undefined): void {
    if (!delta || Object.keys(delta.records).length === 0) return;
    mergeInto(this.profile, delta);
    mergeInto(this.delta, delta);
    this.onChange(this);
  }

  takeDelta(): Profile {
    const { delta } = this;
    this.delta = emptyProfile(this.key);
    return delta;
  }
}
