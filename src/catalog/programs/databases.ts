import type { Table, Tables } from "../table.ts";
import { ATTACHED_PASSWORD, NO_FILES, ON_HELP_OR_VERSION, PASSWORD_OPTION, SHOWS } from "./common.ts";

/** An empty query stands in for the input, which it then never reads. */
const NO_QUERY = { also: "sql:" };

const POSTGRES = `-h|--host=host+server -p|--port=port -U|--username= -w|--no-password -W|--password -V|--version -?|--help`;
const PG: Table = {
  target: "hosts =localhost, $PGHOSTADDR",
  syntax: "gnu",
  scheme: "postgresql",
  settings: { "PGHOST PGHOSTADDR": "host+server", PGPORT: "port", PGSERVICE: "reroute", PSQL_PAGER: "shell" },
  inherits: "PGHOST PGHOSTADDR PGPORT PGSERVICE",
  implicit: { "--host": "$PGHOST", "--port": "$PGPORT", "--username": "$PGUSER" },
  when: ON_HELP_OR_VERSION,
};
const DUMP = `-d|--dbname=server -a|--data-only -s|--schema-only -c|--clean -C|--create -F|--format= -j|--jobs=
  -n|--schema= -N|--exclude-schema= -t|--table= -O|--no-owner -x|--no-privileges|--no-acl -S|--superuser= -v|--verbose
  --if-exists --role= --section= --no-comments --disable-triggers --filter=read`;

const MYSQL = `-h|--host=host -P|--port=port -u|--user= -p|--password=? -S|--socket= --protocol= -C|--compress
  --default-character-set= --connect-timeout= --login-path=reroute --dns-srv-name=host --no-defaults !--defaults-file=list !--defaults-extra-file=list
  --defaults-group-suffix= --no-login-paths !--plugin-dir=list --ssl --skip-ssl --ssl-mode= --ssl-ca=list --ssl-cert=list --ssl-key=list -v|--verbose -V|--version
  -?|--help`;
const MY: Table = {
  target: "hosts =localhost",
  syntax: "gnu",
  scheme: "mysql",
  settings: { MYSQL_HOST: "host", MYSQL_TCP_PORT: "port" },
  inherits: "MYSQL_HOST MYSQL_TCP_PORT",
  implicit: { "--host": "$MYSQL_HOST" },
  when: ON_HELP_OR_VERSION,
};

const SQLITE = `-ascii -bail -batch -box -column -csv -echo -header -noheader -html -json -line -list -markdown -quote
  -table -tabs -newline= -nullvalue= -separator= -readonly -safe -nofollow -stats !-init=read+sql-file !-cmd=sql --help|-h --version`;

const CLICKHOUSE: Table = {
  options: `-q|--query=sql --queries-file=read+sql-file -h|--host=host --port=port -u|--user= --password=? -d|--database=
    -f|--format= -n|--multiquery -m|--multiline -s|--secure`,
  interprets: "sql",
};

const MONGO = `--host=host+server --port=port -u|--username= -p|--password= --authenticationDatabase= --authenticationMechanism=
  --tls|--ssl --tlsCAFile=list --tlsCertificateKeyFile=list --quiet --verbose --version --help`;
const MONGO_TOOL = `${MONGO} -h=host+server --uri=server -d|--db= -c|--collection= -q|--query= --gzip --drop --type= --jsonArray`;

/** Redis takes its commands in either case. */
function inAnyCase(names: string): string {
  return names.replace(/\S+/g, (name) => `${name}|${name.toUpperCase()}`);
}

export const databases: Tables = {
  psql: {
    ...PG,
    // A variable is pasted into the query as it is.
    options: `${POSTGRES} -c|--command=sql !-f|--file=read+sql-file -d|--dbname=server -l|--list !-v|--set|--variable=
      -X|--no-psqlrc -1|--single-transaction -a|--echo-all -b|--echo-errors -e|--echo-queries -E|--echo-hidden
      -L|--log-file=write -o|--output=write -n|--no-readline -q|--quiet !-s|--single-step !-S|--single-line
      -A|--no-align --csv -F|--field-separator= -H|--html -P|--pset= -R|--record-separator= -t|--tuples-only
      -T|--table-attr= -x|--expanded -z|--field-separator-zero -0|--record-separator-zero`,
    operands: "server text",
    interprets: "sql",
    readonly: true,
    when: { "--list --help --version": NO_QUERY, "--file": { prompts: false } },
    secrets: { "psql, mysql, mariadb": /\s(?:PASSWORD|IDENTIFIED BY) (?=\\?')/i },
  },
  // A dump holds every row, password hashes included.
  "pg_dump pg_dumpall": {
    ...PG,
    options: `${POSTGRES} ${DUMP} -f|--file=write -T|--exclude-table= --exclude-table-data= -Z|--compress= -E|--encoding=
      -e|--extension= -b|--blobs -B|--no-blobs -g|--globals-only -r|--roles-only --inserts --column-inserts`,
    operands: "server",
  },
  pg_restore: {
    ...PG,
    destroys: "--clean",
    options: `${POSTGRES} ${DUMP} -f|--file=write -l|--list -L|--use-list=read -1|--single-transaction -e|--exit-on-error`,
    operands: "read",
    when: { "--list --help --version": { readonly: true } },
  },
  pg_isready: { ...PG, options: `${POSTGRES} -d|--dbname=server -q|--quiet -t|--timeout=`, readonly: true },
  "dropdb dropuser": {
    ...PG,
    destroys: "",
    options: `${POSTGRES} -e|--echo -f|--force -i|--interactive --if-exists --maintenance-db=server`,
    operands: "text",
  },
  createdb: {
    ...PG,
    options: `${POSTGRES} -e|--echo -E|--encoding= -l|--locale= -O|--owner= -T|--template= -D|--tablespace=`,
    operands: "text*",
  },
  "createuser vacuumdb reindexdb clusterdb": { ...PG, options: POSTGRES, operands: "text*" },
  "mysql|mariadb": {
    ...MY,
    options: `${MYSQL} -e|--execute=sql -D|--database= -B|--batch -N|--skip-column-names -s|--silent -t|--table -r|--raw
      -E|--vertical -H|--html -X|--xml -A|--no-auto-rehash -f|--force -n|--unbuffered -q|--quick -U|--safe-updates
      --show-warnings !--init-command|--init-command-add=sql !--pager=?shell --tee=write !--delimiter=
      !-G|--named-commands`,
    operands: "text",
    interprets: "sql",
    readonly: true,
    when: { "--help --version": NO_QUERY },
    secrets: { "mysql*, mariadb*": ATTACHED_PASSWORD },
  },
  "mysqldump|mariadb-dump": {
    ...MY,
    options: `${MYSQL} -r|--result-file=write -T|--tab=write+tree --log-error=write -A|--all-databases -B|--databases
      -d|--no-data -t|--no-create-info -R|--routines -E|--events --triggers --single-transaction -w|--where= --ignore-table=`,
    operands: "text*",
  },
  "mysqladmin|mariadb-admin": {
    ...MY,
    destroys: "drop",
    options: `${MYSQL} -f|--force -s|--silent -i|--sleep= -c|--count= -w|--wait=?`,
    commands: {
      // More commands may follow the first.
      "ping status extended-status processlist variables version": { operands: "!text*", readonly: true },
      "create drop shutdown kill password reload refresh flush-*": NO_FILES,
    },
  },
  "mysqlshow|mariadb-show": { ...MY, ...SHOWS, options: `${MYSQL} --count -i|--status -k|--keys` },
  sqlite3: {
    options: `${SQLITE} -noinit`,
    syntax: "words",
    operands: "read+database sql*",
    interprets: "sql",
    readonly: true,
    when: { "-readonly": { operands: "read sql*" }, "--help --version": NO_QUERY },
  },
  // Any table name may be a file or a URL, so no query is known to stay inside the database.
  duckdb: {
    options: `${SQLITE} -c|-s=sql -f=read+sql-file -no-stdin -no-init -jsonlines -storage-version= -unsigned`,
    syntax: "words",
    operands: "!read+database sql*",
    interprets: "sql",
    when: { "-readonly": { operands: "!read sql*" }, "--help --version": { ...NO_QUERY, readonly: true } },
  },
  "clickhouse-client": CLICKHOUSE,
  clickhouse: { commands: { "client local": CLICKHOUSE } },
  "pgcli mycli litecli": {
    options: "-e|--execute=sql --init-command=sql --pgclirc=list --myclirc=list --liteclirc=list",
    interprets: "sql",
  },
  cqlsh: { options: "-e|--execute=sql -f|--file=read+sql-file -k|--keyspace=", interprets: "sql" },
  snowsql: { options: "-q|--query=sql -f|--filename=read+sql-file", interprets: "sql" },
  cockroach: {
    commands: { sql: { options: "-e|--execute=sql -f|--file=read+sql-file --url=server", interprets: "sql" } },
  },
  sqlcmd: {
    // With no server named, it may use a context from its own settings.
    target: "hosts ?",
    options: `-Q|--query=sql -q|--initial-query=sql -i|--input-file=read+sql-file -o|--output-file=write -S|--server=
      -U|--user-name= -P|--password= -d|--database-name= -v|--variables= -c|--batch-terminator= -h|--headers=
      -s|--column-separator= -w|--screen-width= -y|--variable-type-width= -Y|--fixed-type-width= -t|--query-timeout=
      -l|--login-timeOut= -m|--error-level= -V|--error-severity-level= -a|--packet-size= -H|--workstation-name=
      -K|--application-intent= -F|--host-name-in-certificate= -J|--server-certificate=list -N=? -k=? -r=? -X=? -E -C -b -e
      -G -I -M -u -W -x -?|--help --version`,
    interprets: "sql",
    commands: {
      query: { options: "-t|--text=sql -q|--query=sql -d|--database=", operands: "sql", interprets: "sql" },
    },
    secrets: { "sqlcmd, SQLCMD": /\s-P ?/ },
  },
  "redis-cli|valkey-cli": {
    target: "hosts =localhost",
    destroys: "flushall|flushdb",
    options: `-h=host -p=port -u=url -s= -a|--pass= --user= -n= -r= -i= -t= -d= -c -e -2 -3 --tls --sni= --insecure
      --cacert=list --cert=list --key=list --raw --no-raw --csv --json --no-auth-warning --scan --pattern= --count=
      --bigkeys --memkeys --stat --latency !-x !-X= !--pipe !--eval=read --rdb=write --functions-rdb=write !--cluster=
      !--lru-test= -v|--version --help`,
    scheme: "redis",
    operands: "!text*",
    when: { "--help --version --scan --bigkeys --memkeys --stat --latency": { readonly: true } },
    commands: {
      [inAnyCase(`ping echo info dbsize time role lastsave keys scan exists type ttl pttl randomkey get mget strlen getrange
        hget hmget hgetall hkeys hvals hlen hexists hscan lrange llen lindex smembers scard sismember sscan zrange
        zrevrange zrangebyscore zcard zcount zscore zrank zscan xrange xrevrange xlen xinfo`)]: SHOWS,
      [inAnyCase("client cluster memory slowlog")]: {
        operands: "!text*",
        commands: { [inAnyCase("list info nodes slots usage stats get len")]: SHOWS },
      },
      "flushall|[fF][lL][uU][sS][hH][aA]* flushdb|[fF][lL][uU][sS][hH][dD]*": NO_FILES,
      [inAnyCase("config del unlink set shutdown eval debug acl module script replicaof slaveof migrate")]: NO_FILES,
    },
    secrets: { "redis-cli, valkey-cli": /\s(?:-a|AUTH|auth) / },
  },
  "mongosh|mongo": {
    target: "hosts =localhost",
    options: `${MONGO} -h --eval=code -f|--file=script --nodb --norc --shell --json=? --apiVersion=`,
    operands: "server read*",
    scheme: "mongodb",
    when: ON_HELP_OR_VERSION,
    secrets: { "mongo*": PASSWORD_OPTION },
  },
  "mongodump mongoexport": {
    target: "hosts =localhost",
    options: `${MONGO_TOOL} -o|--out=write+tree --archive=?write -f|--fields=`,
    operands: "server",
    scheme: "mongodb",
    when: ON_HELP_OR_VERSION,
  },
  "mongorestore mongoimport": {
    target: "hosts =localhost",
    destroys: "--drop",
    options: `${MONGO_TOOL} --file=read --dir=read+tree --archive=?read --headerline`,
    operands: "read+tree+remote*",
    scheme: "mongodb",
    when: ON_HELP_OR_VERSION,
  },
  // Every subcommand loads `prisma.config.ts`, which is project code.
  prisma: {
    target: "hosts $DATABASE_URL database-url ?",
    destroys: "migrate reset, db push --force-reset|--accept-data-loss",
    options: "--schema=read --config=list --url=server -h|--help -v|--version",
    commands: {
      migrate: {
        options: "-f|--force -n|--name= --create-only --skip-generate --skip-seed --applied= --rolled-back=",
        commands: { "dev deploy reset resolve status diff": {} },
      },
      db: {
        options: "--accept-data-loss --force-reset --skip-generate --force --print --file=read+sql-file --stdin",
        commands: { "push pull seed": {}, execute: { interprets: "sql" } },
      },
      "generate validate format init version debug dev": { options: "--generator=", target: "" },
      studio: {},
    },
  },
};
