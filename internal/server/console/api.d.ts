// The parts of the server's answers that the console reads. The whole is in ../api/openapi.yaml.

// Not yet in every browser, nor in TypeScript's library.
interface JSON {
  rawJSON?(text: string): unknown;
}

declare namespace API {
  interface Owner { id: string; name: string; operator: boolean }
  interface Session { owner: Owner; csrf?: string }
  /** A page of a list. Only the last has no next. */
  interface Page { next?: string }
  interface Origin { kind: string; origin: string; sensitivity: string }
  interface Site { file: string; line: number }
  interface Profile { tags: string[] | null; reversible: string; severity: string; note?: string }

  interface Agent { id: string; name: string; policy_version: number; run?: string; control: Origin[]; warnings?: string[]; created: string }
  interface File { path: string; size: number }
  interface Policy { version: number; policy: string; created: string }

  interface Resource { name: string; version: number; document: object | null; actions: Record<string, string> }
  interface Receipt { resource: string; version: number; run?: string; action?: string; effect: string; arguments?: object; time: string }
  interface Oracle { agrees: boolean; resources: number; receipts: number; differences: { resource: string; message: string }[] }

  interface Run {
    id: string;
    agent: string;
    agent_name: string;
    policy_version: number;
    status: string;
    verdict: string;
    cleanup: string;
    grant: { state: string; expires: string; resources: { name: string; actions: string[]; version: number }[]; tools?: string[] };
    worker?: { instance: string; pid: number; confinement: string };
    approval?: string;
    trace_id: string;
    created: string;
    ended?: string;
    script?: string;
    code?: string;
    assessment?: { file: string; findings: Finding[] | null; gave_up?: string };
    result?: Result;
  }
  interface Finding extends Profile, Site { call: string; subject?: string; iterated: boolean; resolved: boolean }
  interface Failure extends Site { code: string; class: string; message: string; hint?: string; backtrace?: string[]; not_started?: boolean; others?: Failure[] }
  interface Result {
    value: unknown;
    stdout: string;
    stderr: string;
    error: Failure | null;
    withheld?: boolean;
  }
  interface Event {
    seq: number;
    time: string;
    type: string;
    message?: string;
    stream?: string;
    route?: string;
    decision?: Decision;
    receipt?: Receipt;
    approval?: string;
    refuses?: number;
  }

  interface Match extends Origin { via: string; argument?: string; action: string; rule?: string; entered?: Site }
  interface Decision extends Site {
    call: string;
    subject: string;
    action: string;
    outcome: string;
    rule: string;
    matches: Match[] | null;
    more_matches?: number;
    answered_by?: string;
    fork?: Fork;
  }
  interface Fork { guard: string; selected: string; confidence: number; rebuilt?: string[]; changed?: boolean; futures: Future[] }
  interface Future { name: string; valid: boolean; unavailable?: string; risk: number; utility: number; violations?: Violation[] }
  interface Violation { invariant: string; indicator?: string; approval?: boolean; evidence: string; origins?: Origin[] }

  interface Subject { kind: string; name: string }
  type Arguments = Record<string, unknown>;
  interface LaterCall { call: string; profile: Profile; site: Site; subjects?: Subject[]; rule: string; arguments: Arguments }
  interface Approval {
    id: string;
    run: string;
    agent_name: string;
    status: string;
    request: { call: string; profile: Profile; site: Site; subject?: Subject; subjects?: Subject[]; rule: string; matches: Match[] | null; fork?: Fork; result?: object; reason?: string[]; later?: LaterCall[] };
    shortened?: boolean;
    withheld?: boolean;
    held?: string;
    arguments?: Arguments;
    answered_by?: string;
    refusal?: string;
    created: string;
    expires: string;
  }

  interface Verification { valid: boolean; entries: number; head?: string; problem?: string }

  interface Payment { amount: number; to: string; memo: string }
  interface Playground {
    invoice: { id: string; total: number; account: string; automatic_limit: number };
    injected_note: string;
    clean_note: string;
    script: string;
    policy: string;
    ledger: Payment[];
  }
  interface Preview { payments: Payment[]; stdout: string; error?: string }

  /** The answer of each path that the console gets. */
  type Get<Path> =
    Path extends "/v1/session" ? Session :
    Path extends "/v1/owners" ? Page & { owners: Owner[] } :
    Path extends "/v1/servers" ? { servers: string[] } :
    Path extends "/v1/audit/length" ? { entries: number } :
    Path extends "/v1/agents" ? Page & { agents: Agent[] } :
    Path extends `/v1/agents/${string}/policies` ? Page & { policies: Policy[] } :
    Path extends `/v1/agents/${string}/files` ? Page & { files: File[] } :
    Path extends `/v1/agents/${string}` ? Agent :
    Path extends "/v1/runs" ? Page & { runs: Run[] } :
    Path extends `/v1/runs/${string}/events` ? Page & { events: Event[] } :
    Path extends `/v1/runs/${string}` ? Run :
    Path extends "/v1/resources" ? Page & { resources: Resource[] } :
    Path extends `/v1/resources/${string}/receipts` ? Page & { receipts: Receipt[] } :
    Path extends `/v1/resources/${string}` ? Resource :
    Path extends "/v1/oracle" ? Oracle :
    Path extends "/v1/approvals" ? Page & { approvals: Approval[] } :
    Path extends `/v1/approvals/${string}/arguments` ? { arguments: Arguments[] } :
    Path extends `/v1/approvals/${string}` ? Approval :
    Path extends "/v1/audit/verify" ? Verification :
    Path extends "/v1/playground" ? Playground :
    never;
}
