import type { Table, Tables } from "../table.ts";
import { ON_HELP_OR_VERSION, SHOWS } from "./common.ts";

/** For where a further word could be another subcommand. */
const ALONE: Table = { readonly: true };
const CONFIRMED: Table = { options: "-y|--yes -f|--force", operands: "text*" };

const VERCEL = "--project ?$VERCEL_PROJECT_ID vercel-project ?, --target --environment --prod";
// A link holds only the site's id, so its name is unknown.
const NETLIFY = `--site $NETLIFY_SITE_ID netlify-site, --site $NETLIFY_SITE_ID ?, --prod --prod-if-unlocked, --context`;
const FLY = "--app $FLY_APP fly-app ?";
const HEROKU = "--app $HEROKU_APP heroku-app ?, --remote, heroku-names";
const WRANGLER = "--local --env $CLOUDFLARE_ENV ?, --name --project-name";
const SUPABASE = "hosts --project-ref --local $SUPABASE_PROJECT_ID supabase-project =local";
/** A database by its name. */
const OF_D1: Table = { target: `${WRANGLER}, --local operand`, options: "--remote" };
const LOCAL_UNLESS_LINKED: Table = { target: "hosts =local", when: { "--linked": { target: SUPABASE } } };
const VERCEL_VERBS: Tables = { "list|ls inspect": SHOWS, "remove|rm add set": CONFIRMED, pull: { operands: "write" } };
const FLY_VERBS: Tables = { "list|ls show status": SHOWS, "destroy|delete|remove|rm": CONFIRMED };
const FLY_APPS: Table = { ...CONFIRMED, target: `operands ${FLY}` };

export const hosting: Tables = {
  // Without a subcommand it deploys.
  "vercel|vc": {
    target: VERCEL,
    switches: { link: "vercel-project --project" },
    destroys: "remove, * remove, blob del",
    secrets: { vercel: /\s-t[ =]/ },
    options: `--cwd=cwd -A|--local-config=list !-Q|--global-config=list -S|--scope= -T|--team= -t|--token= -d|--debug
      --no-color -h|--help -v|--version !--api=url --prod --project= --target=`,
    when: ON_HELP_OR_VERSION,
    commands: {
      "list|ls inspect logs|log whoami help": { ...SHOWS, options: "-f|--follow -j|--json --environment= -m|--meta=" },
      "remove|rm": { ...CONFIRMED, target: `operands ${VERCEL}` },
      "rollback promote": { ...CONFIRMED, target: `${VERCEL}, =prod` },
      redeploy: CONFIRMED,
      env: { target: `${VERCEL}, operand2`, commands: VERCEL_VERBS },
      "project|projects": { target: `operand ${VERCEL}`, commands: VERCEL_VERBS },
      "domains|domain dns certs|cert alias|aliases teams|team": { commands: VERCEL_VERBS },
      "deploy build dev|develop link pull login logout switch init git": {},
    },
  },
  "netlify|ntl": {
    target: NETLIFY,
    destroys: "sites:delete|blobs:delete, api delete*",
    options: "--auth= --filter= --debug --json -h|--help -v|--version",
    readonly: true,
    commands: {
      "status sites:list functions:list help": SHOWS,
      deploy: {
        options:
          "-p|--prod -d|--dir=read+tree -f|--functions=read+tree -s|--site= -m|--message= --alias= --build --prod-if-unlocked --context=",
      },
      "dev:exec": { options: "--context=", operands: "command" },
      "env:import": { options: "-s|--site=", operands: "read" },
      "env:unset|env:delete|env:remove": { ...CONFIRMED, options: "-f|--force -s|--site= -c|--context=" },
      "sites:delete": { ...CONFIRMED, target: `operand ${NETLIFY}` },
      "blobs:delete": CONFIRMED,
      "env:*": { options: "--site= -c|--context=" },
      api: { target: "?" },
      "build dev init link unlink login logout open serve sites:* functions:* blobs:*": {},
    },
  },
  "fly|flyctl": {
    target: FLY,
    destroys: "destroy, apps|machine|volumes|postgres|orgs|mpg|redis|storage destroy|delete",
    options:
      "-t|--access-token= -a|--app= -c|--config=list -o|--org= -r|--region= -j|--json --debug --verbose -h|--help",
    readonly: true,
    commands: {
      "status logs releases version help": { ...ALONE, options: "--all -n|--no-tail -i|--instance=" },
      "apps|app": {
        commands: {
          ...FLY_VERBS,
          "destroy|delete|remove|rm": FLY_APPS,
          "create move restart": { target: `operand ${FLY}` },
        },
      },
      "machine|machines|m volumes|volume|vol|v secrets|secret postgres|pg certs ips orgs scale checks regions": {
        commands: FLY_VERBS,
      },
      auth: { commands: { whoami: SHOWS, "login logout token docker signup": {} } },
      ssh: { commands: { console: { options: "-C|--command=shell -s|--select -u|--user= --pty", wraps: "remote" } } },
      destroy: FLY_APPS,
      "deploy launch proxy tokens config console sftp": {},
    },
  },
  heroku: {
    target: HEROKU,
    switches: { "git:remote|create|apps:create": "heroku-app ?" },
    destroys: "*:destroy|pg:reset|pg:backups:delete|pg:backups:restore|pg:copy",
    options: "-a|--app= -r|--remote= --json -h|--help -v|--version",
    readonly: true,
    commands: {
      [`apps|list apps:info|info ps releases addons addons:info domains pg:info pipelines status version
        auth:whoami|whoami help`]: ALONE,
      logs: { ...ALONE, options: "-t|--tail -n|--num= -d|--dyno= -s|--source=" },
      "run run:detached": {
        options: "-e|--env= -s|--size= -x|--exit-code --no-tty",
        operands: "words",
        wraps: "remote",
      },
      "pg:psql|psql": { options: "-c|--command=sql -f|--file=read+sql-file", operands: "text", interprets: "sql" },
      "apps:destroy|apps:delete|destroy": { target: `operand ${HEROKU}`, options: "-c|--confirm=", operands: "text*" },
      "addons:destroy|addons:remove pg:reset": { options: "-c|--confirm=", operands: "text*" },
      "config create login logout restart rollback scale local *:*": {},
    },
  },
  wrangler: {
    target: WRANGLER,
    switchValues: "true false",
    destroys: "... delete, kv bulk delete",
    options:
      "-c|--config=list -e|--env= --env-file=read --cwd=cwd --json --name= --project-name= --local -h|--help -v|--version",
    when: ON_HELP_OR_VERSION,
    groups: "kv namespace key r2 bucket object d1 pages project deployment deployments versions secret queues",
    commands: {
      "whoami info view status": SHOWS,
      // `d1 migrations list` creates the table that tracks them.
      migrations: { ...OF_D1, commands: { "list create apply": {} } },
      list: { ...SHOWS, options: "--binding= --namespace-id= --prefix=" },
      execute: { ...OF_D1, options: "--command=sql --file=read+sql-file --remote -y|--yes", operands: "text" },
      put: { options: "-f|--file|--path=read", operands: "text*" },
      get: { options: "-f|--file=write", operands: "text*" },
      delete: { ...CONFIRMED, target: `${WRANGLER}, --local operand` },
      "deploy|publish bulk dev init create rollback upload export tail types login logout": {},
    },
  },
  firebase: {
    target: "--project firebase-project ? >firebase-alias",
    switches: { use: "firebase-project", init: "firebase-project ?" },
    destroys: "*:delete|database:remove|*:destroy",
    options: "-P|--project= --account= --token= -c|--config=list -j|--json --non-interactive -h|--help -V|--version",
    readonly: true,
    commands: {
      "projects:list apps:list functions:list functions:log hosting:sites:list hosting:channel:list login:list help":
        SHOWS,
      deploy: { options: "--only= --except= -m|--message= -f|--force --dry-run" },
      "emulators:exec": { options: "--only= --import=read+tree --ui", operands: "shell" },
      "firestore:delete database:remove functions:delete hosting:disable": CONFIRMED,
      "init login logout serve use *:*": {},
    },
  },
  supabase: {
    target: SUPABASE,
    switches: { link: "supabase-project --project-ref" },
    destroys: "db reset, stop --no-backup, projects|branches|functions delete, storage rm, migration down",
    options: `--workdir=cwd --profile= -o|--output= --network-id= --dns-resolver= --project-ref= --db-url=url --linked
      --local --no-backup --debug --experimental --yes -h|--help -v|--version`,
    readonly: true,
    commands: {
      projects: { target: `operand ${SUPABASE}`, commands: { "list|ls": SHOWS, "delete create api-keys": {} } },
      "functions secrets branches orgs": {
        commands: { "list|ls": SHOWS, "delete unset create deploy set": {}, "new serve": { target: "=local" } },
      },
      "migration|migrations": { commands: { "list|ls": SHOWS, "new up down squash": LOCAL_UNLESS_LINKED, repair: {} } },
      db: {
        commands: {
          dump: { options: "-f|--file=write -s|--schema=" },
          diff: { ...LOCAL_UNLESS_LINKED, options: "-f|--file=write -s|--schema=" },
          query: { ...LOCAL_UNLESS_LINKED, options: "-f|--file=read+sql-file", operands: "sql", interprets: "sql" },
          "reset lint start": LOCAL_UNLESS_LINKED,
          "push pull": {},
        },
      },
      // `status` prints the keys.
      "status init start stop test seed": LOCAL_UNLESS_LINKED,
      "link unlink login logout gen storage inspect": {},
    },
  },
};
