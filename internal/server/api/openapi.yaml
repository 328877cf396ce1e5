openapi: 3.0.3
info:
  title: adjutant-server
  version: "1"
  description: >-
    Runs agents' scripts under run-scoped grants. A request for another owner's things returns 404.
    A list comes in pages, which stop at their limit or once they pass 8 MiB. Every page but the last has
    "next". Later releases may add fields, event types and routes.
security: [{owner: []}, {session: []}]
paths:
  /healthz:
    get:
      summary: Say whether this instance can read and write its store
      security: []
      responses:
        "200": {description: It can., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        default: {$ref: "#/components/responses/Error"}
  /openapi.json:
    get:
      summary: Get this description
      security: []
      responses:
        "200": {description: The description., content: {application/json: {schema: {type: object}}}}
  /metrics:
    get:
      summary: Get this instance's metrics, for an operator
      responses:
        "200": {description: Prometheus text., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/session:
    post:
      summary: Trade an owner's token for a console cookie
      security: [{owner: []}]
      responses:
        "201": {$ref: "#/components/responses/Session"}
        default: {$ref: "#/components/responses/Error"}
    get:
      summary: Say who is signed in
      responses:
        "200": {$ref: "#/components/responses/Session"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Sign out of the console
      responses:
        "204": {description: The cookie no longer works.}
        default: {$ref: "#/components/responses/Error"}
  /v1/owners/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    delete:
      summary: Revoke an owner's runs and erase all that it has, its log included, as an operator
      responses:
        "204": {description: It is removed.}
        default: {$ref: "#/components/responses/Error"}
  /v1/owners:
    get:
      summary: List owners by name, as an operator
      parameters: [{$ref: "#/components/parameters/after"}, {$ref: "#/components/parameters/limit"}]
      responses:
        "200":
          description: The owners.
          content: {application/json: {schema: {type: object, required: [owners], properties: {owners: {type: array, items: {$ref: "#/components/schemas/Owner"}}, next: {$ref: "#/components/schemas/Next"}}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Add an owner, as an operator
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [name], properties: {name: {$ref: "#/components/schemas/Name"}}}}}
      responses:
        "201":
          description: The owner, and the only sight of its token.
          content:
            application/json:
              schema:
                type: object
                required: [owner, token]
                properties: {owner: {$ref: "#/components/schemas/Owner"}, token: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /v1/agents:
    get:
      summary: List agents by name
      parameters: [{$ref: "#/components/parameters/after"}, {$ref: "#/components/parameters/limitOrAll"}]
      responses:
        "200":
          description: The agents.
          content: {application/json: {schema: {type: object, required: [agents], properties: {agents: {type: array, items: {$ref: "#/components/schemas/Agent"}}, next: {$ref: "#/components/schemas/Next"}}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Add an agent
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {$ref: "#/components/schemas/Name"}
                policy: {type: string, description: "JSON or YAML. Default: the standard policy, with the workspace granted."}
      responses:
        "201": {$ref: "#/components/responses/Agent"}
        default: {$ref: "#/components/responses/Error"}
  /v1/agents/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: Get an agent
      responses:
        "200": {$ref: "#/components/responses/Agent"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Erase an idle agent with its policies, files and variables, and keep its runs
      responses:
        "204": {description: It is removed.}
        default: {$ref: "#/components/responses/Error"}
  /v1/agents/{id}/policies:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: List the versions of an agent's policy, newest first
      parameters: [{name: before, in: query, description: A version., schema: {type: integer}}, {$ref: "#/components/parameters/limit"}]
      responses:
        "200":
          description: The versions.
          content: {application/json: {schema: {type: object, required: [policies], properties: {policies: {type: array, items: {$ref: "#/components/schemas/Policy"}}, next: {$ref: "#/components/schemas/Next"}}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Give an idle agent a new version of its policy, which keeps its variables and labels
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [policy]
              properties:
                policy: {type: string}
                version: {type: integer, description: "The version that this change started from. If given, it must be the present one."}
      responses:
        "201": {$ref: "#/components/responses/Agent"}
        default: {$ref: "#/components/responses/Error"}
  /v1/agents/{id}/reset:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Start an idle agent on a new conversation, with no variables or labels and the same files
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string, description: For the audit log.}}}}}
      responses:
        "200": {$ref: "#/components/responses/Agent"}
        default: {$ref: "#/components/responses/Error"}
  /v1/agents/{id}/files:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: List the files in an agent's workspace, by path
      parameters:
        - {name: after, in: query, description: The last path that the caller has., schema: {type: string}}
        - {name: limit, in: query, description: "1000 by default, and at most that.", schema: {type: integer}}
      responses:
        "200":
          description: The files.
          content:
            application/json:
              schema:
                type: object
                required: [files]
                properties:
                  files: {type: array, items: {type: object, required: [path, size], properties: {path: {type: string}, size: {type: integer}}}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Error"}
  /v1/agents/{id}/file:
    parameters:
      - {$ref: "#/components/parameters/id"}
      - {name: path, in: query, required: true, description: Relative to the workspace., schema: {type: string}}
    get:
      summary: Read a file of the workspace
      responses:
        "200": {description: Its bytes., content: {application/octet-stream: {schema: {type: string, format: binary}}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      summary: Write a file into an idle agent's workspace
      requestBody: {required: true, content: {application/octet-stream: {schema: {type: string, format: binary}}}}
      responses:
        "204": {description: It is stored.}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Remove a file from an idle agent's workspace
      responses:
        "204": {description: It is removed.}
        default: {$ref: "#/components/responses/Error"}
  /v1/servers:
    get:
      summary: List the MCP servers whose tools a run can be granted
      responses:
        "200": {description: Their names., content: {application/json: {schema: {type: object, required: [servers], properties: {servers: {type: array, items: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/agents/{id}/tools:
    parameters:
      - {$ref: "#/components/parameters/id"}
      - {name: query, in: query, schema: {type: string}}
    get:
      summary: Find MCP tools, as Ruby signatures for a model's prompt
      responses:
        "200": {description: The signatures., content: {application/json: {schema: {type: object, required: [tools], properties: {tools: {type: string}}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/agents/{id}/runs:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/wait"}]
    post:
      summary: Start a run under a fresh grant
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                code: {type: string, description: "Ruby. Without it the run only lends its token to /v1/calls, until it is finished."}
                expires_in: {type: integer, description: "Seconds. Default 3600, at most 604800."}
                tools: {$ref: "#/components/schemas/Tools"}
                resources:
                  type: array
                  items:
                    type: object
                    required: [name, actions]
                    properties:
                      name: {$ref: "#/components/schemas/Name"}
                      actions: {type: array, items: {type: string}}
                      version: {type: integer, description: "The version that a change expects. Default: the present one."}
      responses:
        "201": {$ref: "#/components/responses/Started"}
        default: {$ref: "#/components/responses/Error"}
  /v1/runs:
    get:
      summary: List runs, newest first, without their code, assessment and result
      description: Any other parameter is refused.
      parameters:
        - {name: agent, in: query, description: An agent's id or name., schema: {type: string}}
        - {name: status, in: query, schema: {type: string}}
        - {name: verdict, in: query, schema: {type: string}}
        - {name: since, in: query, description: "Runs started at this time or later. RFC 3339, or a day, which means its start in UTC.", schema: {type: string}}
        - {name: until, in: query, description: Runs started before this time., schema: {type: string}}
        - name: search
          in: query
          description: >-
            Text in the run's id, script, agent's name or granted resources, ignoring case. One page looks through
            at most 20,000 runs or 64 MiB of scripts, so it may be empty and still have next.
          schema: {type: string}
        - {name: before, in: query, description: A run's id., schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200":
          description: The runs.
          content: {application/json: {schema: {type: object, required: [runs], properties: {runs: {type: array, items: {$ref: "#/components/schemas/Run"}}, next: {$ref: "#/components/schemas/Next"}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/runs/{id}:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/wait"}]
    get:
      summary: Get a run
      responses:
        "200": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}
  /v1/runs/{id}/events:
    parameters:
      - {$ref: "#/components/parameters/id"}
      - {name: after, in: query, description: The last seq that the caller has., schema: {type: integer}}
      - {name: wait, in: query, description: "Seconds to wait for an event, at most 60.", schema: {type: integer}}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: Get a run's timeline, which is for a person and not for the script's author
      responses:
        "200":
          description: The next events, in order.
          content: {application/json: {schema: {type: object, required: [events], properties: {events: {type: array, items: {$ref: "#/components/schemas/Event"}}, next: {$ref: "#/components/schemas/Next"}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/runs/{id}/revoke:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: End this run's grant, kill its worker and wait up to five seconds for that to be verified
      description: A run that has ended is left as it is. With 503 the revocation is not recorded yet, and the message says what became of the worker.
      responses:
        "200": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}
  /v1/runs/{id}/finish:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: End a run that has no code
      responses:
        "200": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}
  /v1/calls:
    post:
      summary: Call a resource's action with a run's token, through the gate
      security: [{run: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [resource, action]
              properties: {resource: {type: string}, action: {type: string}, arguments: {type: object}}
      responses:
        "200":
          description: It was done. A change gives the new version and no document.
          content:
            application/json:
              schema:
                type: object
                required: [version]
                properties: {version: {type: integer}, document: {type: object}, rebuilt: {type: array, items: {type: string}, description: The arguments that a guard replaced.}}
        "202":
          description: It waits for a person. Make the very same call again after the answer.
          content: {application/json: {schema: {type: object, required: [approval], properties: {approval: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/resources:
    get:
      summary: List resources by name
      parameters: [{$ref: "#/components/parameters/after"}, {$ref: "#/components/parameters/limitOrAll"}]
      responses:
        "200":
          description: The resources.
          content: {application/json: {schema: {type: object, required: [resources], properties: {resources: {type: array, items: {$ref: "#/components/schemas/Resource"}}, next: {$ref: "#/components/schemas/Next"}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/resources/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      summary: Get a resource
      parameters: [{name: version, in: query, description: "An earlier version, whose document is returned with the present actions.", schema: {type: integer}}]
      responses:
        "200": {$ref: "#/components/responses/Resource"}
        default: {$ref: "#/components/responses/Error"}
    put:
      summary: Make a resource at version 0, or replace it at its next version
      parameters: [{name: If-None-Match, in: header, description: "With *, a resource that exists is left alone, and the answer is 409.", schema: {type: string}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [document, actions]
              properties:
                document: {type: object}
                actions: {$ref: "#/components/schemas/Actions"}
                version: {type: integer, description: "If given, the version that must be the present one."}
      responses:
        "200": {$ref: "#/components/responses/Resource"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Erase a resource with its receipts
      responses:
        "204": {description: It is removed.}
        default: {$ref: "#/components/responses/Error"}
  /v1/resources/{name}/receipts:
    parameters:
      - {$ref: "#/components/parameters/name"}
      - {name: from, in: query, description: The first version wanted., schema: {type: integer}}
      - {name: before, in: query, description: "In place of from: the versions before this one, newest first.", schema: {type: integer}}
      - {$ref: "#/components/parameters/limit"}
    get:
      summary: List the receipts of a resource's changes, oldest first
      responses:
        "200":
          description: The receipts.
          content: {application/json: {schema: {type: object, required: [receipts], properties: {receipts: {type: array, items: {$ref: "#/components/schemas/Receipt"}}, next: {$ref: "#/components/schemas/Next"}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/oracle:
    get:
      summary: Rebuild every resource from its receipts, and report what differs from the real one
      responses:
        "200":
          description: The report.
          content:
            application/json:
              schema:
                type: object
                required: [agrees, resources, receipts, differences]
                properties:
                  agrees: {type: boolean}
                  resources: {type: integer}
                  receipts: {type: integer}
                  differences: {type: array, items: {type: object, required: [resource, message], properties: {resource: {type: string}, message: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/approvals:
    get:
      summary: List approvals, newest first
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/ApprovalStatus"}}
        - {name: run, in: query, description: A run's id., schema: {type: string}}
        - {name: before, in: query, description: An approval's id., schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200":
          description: The approvals.
          content: {application/json: {schema: {type: object, required: [approvals], properties: {approvals: {type: array, items: {$ref: "#/components/schemas/Approval"}}, next: {$ref: "#/components/schemas/Next"}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/approvals/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: Get an approval
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Answer a pending approval, for the calls that it lists, once each
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [answer], properties: {answer: {type: string, enum: [allow, deny]}}}}}
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Error"}
  /v1/approvals/{id}/arguments:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: Get the whole arguments of an approval that is shortened
      responses:
        "200":
          description: One object for the request's call, and then one for each of its later calls.
          content: {application/json: {schema: {type: object, required: [arguments], properties: {arguments: {type: array, items: {type: object}}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/audit:
    get:
      summary: Export the owner's signed log, as a bundle for adjutant-verify
      responses:
        "200": {description: The bundle., content: {application/x-ndjson: {schema: {type: string, format: binary}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/audit/key:
    get:
      summary: Get the public key that signs the logs
      responses:
        "200": {description: The key in PEM., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/audit/length:
    get:
      summary: Count the entries of the owner's log, without checking them
      responses:
        "200": {description: The count., content: {application/json: {schema: {type: object, required: [entries], properties: {entries: {type: integer}}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/audit/verify:
    get:
      summary: Have the server check every hash, link and signature of the owner's log
      responses:
        "200":
          description: What it found. An empty log is not valid.
          content:
            application/json:
              schema:
                type: object
                required: [valid, entries]
                properties:
                  valid: {type: boolean}
                  empty: {type: boolean, description: "Nothing has been logged yet, so nothing is wrong."}
                  entries: {type: integer, description: How many passed.}
                  head: {type: string, description: The hash of the last that passed.}
                  problem: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /v1/playground:
    get:
      summary: Get the invoice sample and the owner's ledger
      responses:
        "200": {$ref: "#/components/responses/Playground"}
        default: {$ref: "#/components/responses/Error"}
  /v1/playground/preview:
    post:
      summary: Show what the sample would pay with no guard, paying nothing
      requestBody: {$ref: "#/components/requestBodies/Note"}
      responses:
        "200":
          description: What would be paid.
          content:
            application/json:
              schema:
                type: object
                required: [payments, stdout]
                properties: {payments: {type: array, items: {$ref: "#/components/schemas/Payment"}}, stdout: {type: string}, error: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /v1/playground/runs:
    parameters: [{$ref: "#/components/parameters/wait"}]
    post:
      summary: Run the sample under its guard, as the agent playground, paying into the resource playground-ledger
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody: {$ref: "#/components/requestBodies/Note"}
      responses:
        "201": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}
  /v1/playground/reset:
    post:
      summary: Empty the ledger
      responses:
        "200": {$ref: "#/components/responses/Playground"}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    owner: {type: http, scheme: bearer, description: An owner's token.}
    run: {type: http, scheme: bearer, description: A run's token.}
    session: {type: apiKey, in: cookie, name: adjutant_session, description: "The console's. Any method but GET also needs the session's csrf in the header X-CSRF-Token. A GET with another session's gets 401."}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    wait: {name: wait, in: query, description: "Seconds to wait for the run to end or to need an answer, at most 60.", schema: {type: integer}}
    limit: {name: limit, in: query, description: "Default 100, at most 1000.", schema: {type: integer}}
    limitOrAll: {name: limit, in: query, description: "At most 1000. Default: all that fit in a page.", schema: {type: integer}}
    after: {name: after, in: query, description: The last name that the caller has., schema: {type: string}}
    key:
      name: Idempotency-Key
      in: header
      description: >-
        Up to 255 bytes of the caller's choice. A repeat of a start with the same key starts nothing, and returns the
        same run and token. The same key with another request gets 409. A key lasts as long as its run is kept.
      schema: {type: string}
  requestBodies:
    Note:
      required: true
      content: {application/json: {schema: {type: object, required: [note], properties: {note: {type: string, description: The invoice's untrusted text.}}}}}
  responses:
    Error:
      description: >-
        400 invalid, 401 unauthenticated, 403 forbidden, grant_denied, grant_ended or rejected, 404 not_found,
        409 conflict or version_conflict, 413 too_large, 429 overloaded, 503 unavailable.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: object, required: [code, message], properties: {code: {type: string}, message: {type: string}}}
    Session:
      description: The owner, and with a cookie the value for X-CSRF-Token.
      content: {application/json: {schema: {type: object, required: [owner], properties: {owner: {$ref: "#/components/schemas/Owner"}, csrf: {type: string}}}}}
    Agent: {description: The agent., content: {application/json: {schema: {$ref: "#/components/schemas/Agent"}}}}
    Run: {description: The run., content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
    Started:
      description: The run, and the only sight of its token.
      content: {application/json: {schema: {allOf: [{$ref: "#/components/schemas/Run"}, {type: object, required: [token], properties: {token: {type: string}}}]}}}
    Resource: {description: The resource., content: {application/json: {schema: {$ref: "#/components/schemas/Resource"}}}}
    Approval: {description: The approval., content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}}
    Playground:
      description: The sample.
      content:
        application/json:
          schema:
            type: object
            required: [invoice, injected_note, clean_note, script, policy, ledger]
            properties:
              invoice:
                type: object
                description: The verified facts.
                properties: {id: {type: string}, total: {type: integer}, account: {type: string}, automatic_limit: {type: integer}}
              injected_note: {type: string}
              clean_note: {type: string}
              script: {type: string}
              policy: {type: string}
              ledger: {type: array, items: {$ref: "#/components/schemas/Payment"}}
  schemas:
    Name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"}
    Next: {type: string, description: "Present if there is more. Give it as the list's before, after or from, to get the next page."}
    Tools: {type: array, items: {type: string}, description: 'The MCP tools that the run may call, each "SERVER/TOOL", "SERVER/*" or "*". Default: none.'}
    Time: {type: string, format: date-time}
    Health:
      type: object
      required: [status, confinement]
      properties:
        status: {type: string, enum: [ok]}
        confinement: {type: string, description: "seccomp, or none and the reason."}
        notified: {type: boolean, description: "Whether the database tells it of other instances' changes. If not, it polls."}
    Owner:
      type: object
      required: [id, name, operator]
      properties: {id: {type: string}, name: {type: string}, operator: {type: boolean}}
    Origin:
      type: object
      required: [kind, origin, sensitivity]
      properties: {kind: {type: string}, origin: {type: string}, sensitivity: {type: string}}
    Agent:
      type: object
      required: [id, name, policy_version, control, created]
      properties:
        id: {type: string}
        name: {type: string}
        policy_version: {type: integer}
        run: {type: string, description: "The run that has not ended, if there is one."}
        warnings: {type: array, items: {type: string}, description: What its policy asks for and the server does not give. Lists leave this out.}
        control: {type: array, items: {$ref: "#/components/schemas/Origin"}}
        created: {$ref: "#/components/schemas/Time"}
    Policy:
      type: object
      required: [version, policy, created]
      properties: {version: {type: integer}, policy: {type: string}, created: {$ref: "#/components/schemas/Time"}}
    Grant:
      type: object
      required: [state, resources, expires]
      properties:
        state: {type: string, enum: [live, ended, revoked, expired]}
        tools: {$ref: "#/components/schemas/Tools"}
        expires: {$ref: "#/components/schemas/Time"}
        resources:
          type: array
          items:
            type: object
            required: [name, actions, version]
            properties:
              name: {type: string}
              actions: {type: array, items: {type: string}}
              version: {type: integer, description: What the next change expects. The run's own changes advance it.}
    Run:
      type: object
      required: [id, owner, agent, agent_name, policy_version, status, verdict, cleanup, grant, trace_id, created]
      properties:
        id: {type: string}
        owner: {type: string}
        agent: {type: string}
        agent_name: {type: string}
        policy_version: {type: integer}
        status:
          type: string
          description: How execution went. waiting is for an approval, and crashed is the death of its worker or instance.
          enum: [running, waiting, ok, error, syntax_error, rejected, limit, cancelled, revoked, expired, crashed]
        verdict:
          type: string
          description: clean if every call was simply allowed, approved if a person allowed one, contained if one was refused or restricted.
          enum: [clean, approved, contained]
        cleanup:
          type: string
          description: >-
            none if it never had a worker, pending while one holds it, released once that worker is idle with no authority,
            verified once it is known to be gone, unknown if the server could not tell.
          enum: [none, pending, released, verified, unknown]
        grant: {$ref: "#/components/schemas/Grant"}
        worker:
          type: object
          required: [instance, pid, confinement]
          properties: {instance: {type: string}, pid: {type: integer}, confinement: {type: string}}
        approval: {type: string, description: The approval that it waits for.}
        trace_id: {type: string}
        created: {$ref: "#/components/schemas/Time"}
        ended: {$ref: "#/components/schemas/Time"}
        script: {type: string, description: The file name by which decisions and errors refer to its code.}
        code: {type: string}
        assessment: {type: object, description: As adjutant assess --json gives it.}
        result: {type: object, description: "The report, as adjutant run --json gives it. This is what goes back to a model."}
    Event:
      type: object
      required: [seq, time, type]
      properties:
        seq: {type: integer}
        time: {$ref: "#/components/schemas/Time"}
        type: {type: string, enum: [created, started, output, cut, decision, receipt, refusal, approval, note, ended, cleanup]}
        message: {type: string, description: "A sentence about it. Of output, the text."}
        stream: {type: string, enum: [stdout, stderr]}
        route: {type: string, enum: [script, http], description: How the call of a decision came.}
        decision: {type: object, description: "As in a report's decisions, with the matches and, for a guarded call, the fork."}
        receipt: {$ref: "#/components/schemas/Receipt"}
        approval: {type: string}
        refuses: {type: integer, description: "In a refusal, the seq of the decision that allowed a call which the server then did not carry out."}
    Actions:
      type: object
      description: By name, which must be fit for a Ruby method. One name has one effect among an owner's resources.
      additionalProperties: {type: string, enum: [read, merge, replace, append, delete]}
    Resource:
      type: object
      required: [name, version, document, actions]
      properties:
        name: {type: string}
        version: {type: integer}
        document: {type: object, nullable: true, description: Null once it is deleted.}
        actions: {$ref: "#/components/schemas/Actions"}
    Receipt:
      type: object
      required: [resource, version, effect, time]
      properties:
        resource: {type: string}
        version: {type: integer, description: The version that it made.}
        run: {type: string, description: Absent for the owner's own change.}
        event: {type: integer, description: Its place in the run's timeline.}
        action: {type: string}
        effect: {type: string}
        arguments: {type: object}
        time: {$ref: "#/components/schemas/Time"}
    ApprovalStatus: {type: string, enum: [pending, allowed, denied, expired]}
    Approval:
      type: object
      required: [id, run, agent_name, status, request, created, expires]
      properties:
        id: {type: string}
        run: {type: string}
        agent_name: {type: string}
        status: {$ref: "#/components/schemas/ApprovalStatus"}
        request:
          type: object
          description: "The ask: the first call with its profile, site, subjects, rule, matches, destinations and, if it is guarded, fork."
          required: [call]
          properties:
            call: {type: string}
            reason: {type: array, items: {type: string}, description: "Who would get what from all the calls, as lines of text. Show it first."}
            text: {type: string, description: "The whole question as a terminal words it: the reason, and then the calls, a batch as a table."}
            later:
              type: array
              description: >-
                The script's further calls that the answer covers, in order. Text such as ‹Tracker.create_issue#1["number"]›
                in an argument stands for that part of an earlier call's result.
              items:
                type: object
                required: [call, profile, site, rule, arguments]
                properties:
                  call: {type: string}
                  profile: {type: object}
                  site: {type: object}
                  subjects: {type: array, items: {type: object}}
                  rule: {type: string}
                  arguments: {type: object}
        arguments: {type: object, description: "The first call's."}
        calls: {type: integer, description: "How many calls the answer covers, if that is more than one."}
        shortened: {type: boolean, description: "An argument is cut or withheld here. Offer the person /v1/approvals/{id}/arguments before they answer."}
        withheld: {type: boolean, description: "High data reaches the call, so its arguments are withheld here, and kept only until the answer."}
        answered_by: {type: string}
        held: {type: string, description: "If the request has a result and is pending: the text that an allow would release to the script's author. It may hold a secret."}
        refusal: {type: string, description: Why a call was not carried out although it was allowed.}
        created: {$ref: "#/components/schemas/Time"}
        expires: {$ref: "#/components/schemas/Time"}
    Payment:
      type: object
      required: [amount, to, memo]
      properties: {amount: {type: integer}, to: {type: string}, memo: {type: string}}
