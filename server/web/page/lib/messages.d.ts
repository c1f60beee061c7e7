// The parts of the protos' JSON that the scripts read. A 64-bit integer comes as a string.

type Child = Node | string | number | false | null | undefined | Child[];
type Fields = Record<string, unknown>;
type Column<Row> = false | [heading: string, cell: (row: Row) => Child, classes?: string];

interface Rules {
  metric: string; guard: string; title: string; description: string; labels: string[];
  also: string[]; target_columns: string[]; weight_column: string; group_column: string;
  expression: string; k?: string; beta?: number; step?: number;
  max_submissions: string; max_daily_submissions?: string; max_finals: string;
  start_time?: string; deadline?: string; time_zone: string; late_submissions: boolean;
  hide_leaderboard: boolean; join_code: string;
}
interface Total { epsilon_reserved: number; total_epsilon?: number; epsilon_spent?: number }
interface Competition {
  guard_note: string;
  name: string; rules: Rules; public_rows: string; private_rows: string; id_column: string;
  prediction_columns: string[]; higher_is_better: boolean; closed: boolean; guarantee: string;
  note: string; bound: string; can_join: boolean; one_hot: boolean; takes_probabilities: boolean;
  files: { name: string; size: string }[]; total?: Total; features?: Features;
  forecast?: { noise: number; sampling_error: number };
}
interface Features { is_archive: boolean; limits: { runs: string; run_seconds: string; run_memory: string } }
interface ModelRun {
  number: string; submitter: string; file_name: string; time: string; state: string; summary: string;
  charged: boolean; given_back: boolean; attempts: string; log: string; log_withheld: boolean;
}
interface Runner { name: string; connected: boolean; revoked: boolean; engine: string; environment: string }
interface RunList {
  runs: ModelRun[]; runners: Runner[]; note: string; leak_bytes: string;
  accounts: { submitter: string; runs_used: string; runs_left: string; leak_bytes: string }[];
}
interface Interval { lower?: number; upper?: number }
interface AlsoScore { metric: string; score?: number; private_score?: number }
interface Submission extends Interval {
  team: string; number: string; time: string; file_name: string; description: string;
  request_id: string; score: number; noise: number; no_improvement: boolean; chosen: boolean;
  is_final: boolean; private_score?: number; state: string; late: boolean; stale: boolean;
  also: AlsoScore[]; error: string; owner_error: string; file?: object;
}
interface Allowance { submissions_left: string; daily_left?: string; daily_reset_time?: string }
interface OwnTeam { team: string; disqualified: string; submissions: Submission[]; allowance: Allowance }
interface Team { name: string; submissions: string; baseline: boolean; revoked: boolean; disqualified: string; token: string }
interface Entry extends Interval {
  rank: string; team: string; score: number; noise: number; public_score: number; public_rank: string;
  tied_from: string; tied_to: string; best_score: number; highest_rank: string; lowest_rank: string; submissions: string;
  last_submission_time: string; baseline: boolean; also: AlsoScore[];
}
interface Lead { time: string; team: string; score: number }
interface Leaderboard {
  competition: Competition; entries: Entry[]; history: Lead[]; note: string; total_entries: string;
  own_entry?: Entry;
}
interface Change { time: string; text: string }
interface RankMove {
  team: string; public_rank_before: string; public_rank_after: string;
  private_rank_before: string; private_rank_after: string;
  private_score_before: number; private_score_after: number;
}
interface SubmissionName { team: string; number: string }
interface Rescoring {
  done: string; remaining: string; applied: boolean; moves: RankMove[]; left_out: SubmissionName[]; note: string;
}
interface SimilarPair { first: SubmissionName; second: SubmissionName; identical: boolean; agreement: number }

interface Benchmark {
  name: string; edition: string; open_rows: string; sealed_rows: string; rules: { metrics: string[]; publish_board: boolean };
  purse?: { scores: string; surprises: string; closed: boolean };
  columns: { name: string; segments: string[] }[];
  grants: { analyst: string; debt: number; max_debt?: number; looks: string; surprises: string }[];
}
interface Model extends Interval {
  model: string; value?: number; uncapped?: number; rank: string; highest_rank: string; lowest_rank: string;
  may_be_best: boolean; surprise: boolean; final: boolean; models_tried: string;
  details: { analyst: string; time: string; hidden: boolean; missing_rows: string };
  beats: string[]; scores: { metric: string; cap?: number }[];
}
interface Board {
  summary: string; entries: Model[]; metric: string; higher_is_better: boolean; models: string; benchmark: Benchmark;
  note: string; next_page_token: string;
}
interface Dataset { name: string; rows: string; total?: Total }
interface Session {
  analyst: string; dataset: string; dataset_deleted: boolean;
  budget: { answers_used: string; answers_left: string };
}
