import type { Table, Tables } from "../table.ts";
import { ON_HELP, ON_RECURSIVE, SHOWS } from "./common.ts";
import { GROUPS } from "./google-cloud-groups.ts";

const READS: Table = {
  options: "--*=text --output-file|--out-file=write !--destination= !--show-secrets !--show-values",
  operands: "text*",
  readonly: true,
};
const CALLS: Table = {
  options: `--*=data --source=read+tree+remote --data-file=read --key-file=read --env-vars-file=read --file=read
    --config=read --plaintext-file=read+write --ciphertext-file=read+write --metadata-from-file=read+pair
    --output-file|--out-file=write`,
  operands: "data*",
  when: ON_HELP,
};
const TUNNEL = "--tunnel-through-iap --internal-ip --plain --dry-run --ssh-key-file=list --strict-host-key-checking=";

const VERBS: Tables = {
  [`list list-* describe describe-* get get-value get-iam-policy get-ancestors get-ancestors-iam-policy get-health
    get-server-config get-serial-port-output get-effective-firewalls get-status read tail search search-all-*`]: READS,
  ssh: {
    options: `${TUNNEL} --command=shell --container= !--ssh-flag=`,
    operands: "text words",
    wraps: "remote",
  },
  scp: {
    options: `${TUNNEL} --recurse --compress --port= !--scp-flag=`,
    operands: "read+remote* target+remote",
    when: { "--recurse": { recursive: true } },
  },
  "get-credentials": { ...CALLS, also: "write:~/.kube/config" },
  [`create delete update patch deploy submit run execute call start stop reset restart resume suspend pause cancel enable
    disable undelete destroy access import export restore clone connect resize upgrade rollback promote failover publish
    pull ack seek purge move snapshot encrypt decrypt install remove set unset activate apply replace write add-* remove-*
    set-* update-* delete-* create-* get-* print-* attach-* detach-* reset-* sign-*`]: CALLS,
};

const PROJECT = "?--flags-file --project $CLOUDSDK_CORE_PROJECT gcloud-project ?, gcloud-names";
const SERVICE: Table = { groups: GROUPS, commands: VERBS, when: ON_HELP };
const COPY = "read+remote* target+remote";

/** What `gcloud storage` and gsutil both do. */
function storage(transfer: string, mirror: string): Tables {
  const options = `-r|-R|--recursive ${transfer}`;
  return {
    cp: { options, operands: COPY, when: ON_RECURSIVE },
    mv: { options, operands: "read+delete+remote* target+remote", recursive: true },
    rsync: {
      options: `-r|-R|--recursive ${mirror} -x|--exclude= -n|--dry-run -c|--checksums-only`,
      operands: "read+remote write+remote",
      recursive: true,
      when: { "--delete-unmatched-destination-objects": { operands: "read+remote write+delete+remote" } },
    },
    rm: {
      options: "-r|-R|--recursive -a|--all-versions -f|--continue-on-error",
      operands: "delete+remote*",
      when: ON_RECURSIVE,
    },
    "ls du stat": {
      options: `-r|-R|--recursive -l|--long -L|--full -a|--all-versions -b|--buckets -d -s|--summarize -c|--total -p=
        -h|--readable-sizes -j|--json`,
      operands: "list+remote*",
      readonly: true,
    },
    "cat hash": { options: "-r|--range= -h", operands: "read+remote*", readonly: true },
  };
}

export const googleCloud: Tables = {
  gcloud: {
    target: PROJECT,
    switches: {
      "config set project|core/project": "gcloud-project",
      "config configurations activate|create, config unset project|core/project, init": "gcloud-project ?",
    },
    destroys: "... delete|destroy|purge, storage rm, storage rsync --delete-unmatched-destination-objects",
    options: `alpha beta preview --account= --billing-project= --configuration= --project= --format= --flatten= --filter=
      --limit= --page-size= --sort-by= --region= --zone= --location= --verbosity= -q|--quiet --trace-token=
      --impersonate-service-account= --access-token-file=list !--flags-file=read !--log-http --user-output-enabled
      --no-user-output-enabled -h|--help -v|--version`,
    readonly: true,
    implicit: { "--project": "$CLOUDSDK_CORE_PROJECT", "--configuration": "$CLOUDSDK_ACTIVE_CONFIG_NAME" },
    commands: {
      "help topic version cheat-sheet": SHOWS,
      info: { ...SHOWS, options: "--anonymize --run-diagnostics" },
      // `auth describe` prints the refresh token.
      auth: { groups: "application-default", commands: { list: READS, "*": CALLS }, when: ON_HELP },
      storage: {
        ...SERVICE,
        commands: {
          ...VERBS,
          ...storage(
            "-n|--no-clobber -z|--gzip-local= -Z --content-type= --cache-control= -s|--storage-class= -L|--manifest-path=write",
            "--delete-unmatched-destination-objects",
          ),
        },
      },
      // Elsewhere these words are verbs.
      "app-topology biglake composer firebase quotas sql": {
        ...SERVICE,
        groups: `${GROUPS} data hive info schema ssl test`,
      },
      projects: { ...SERVICE, target: `operand ${PROJECT}` },
      builds: { ...SERVICE, groups: `${GROUPS} bitbucketserver github` },
      "init docker feedback interactive survey meta": {},
      "*": SERVICE,
    },
  },
  gsutil: {
    target: "$CLOUDSDK_CORE_PROJECT gcloud-project ?",
    destroys: "rm|rb, rsync -d",
    // `-o` can set a proxy or another host, and `-D` prints credentials.
    options: "-m -q -h= -i= -u= !-o= !-d !-D --help --version",
    readonly: true,
    commands: {
      ...storage("-n -c -e -p -P -v -a= -s= -z= -Z -j= -J -L=write", "-d|--delete-unmatched-destination-objects"),
      "version help": { ...SHOWS, options: "-l" },
      "acl defacl iam cors lifecycle versioning logging label web retention ubla pap notification hmac": {
        commands: { "get list": { operands: "remote*", readonly: true }, "set ch create delete": {} },
      },
      "mb rb": { options: "-f -c= -l= -p= -b=", operands: "remote*" },
      "compose config rewrite setmeta signurl update": {},
    },
  },
  bq: {
    target: "?--flagfile --project_id $CLOUDSDK_CORE_PROJECT gcloud-project ?, bq-names",
    destroys: "rm|truncate",
    options: `--project_id= --dataset_id= --location= --format= --job_id= --api_version= !--api=url !--apilog=write
      !--bigqueryrc=list !--flagfile=read !--discovery_file=read --service_account= --credential_file=list
      --proxy_address=reroute --proxy_port= --ca_certificates_file=list --job_property= --max_rows_per_request=
      --request_reason= --trace= --headless -q|--quiet --synchronous_mode|--sync --nosync --help`,
    syntax: "words",
    readonly: true,
    commands: {
      "ls show head version help": {
        ...SHOWS,
        options:
          "-a|--all -j|--jobs -d|--datasets -p|--projects -n|--max_results|--max_rows= --schema --filter= --view",
      },
      query: {
        options: `--use_legacy_sql --nouse_legacy_sql --dry_run -n|--max_rows= --parameter= --maximum_bytes_billed=
          --use_cache --nouse_cache !--destination_table= !--replace !--append_table !--schedule=`,
        // Its words are joined into one query, so no later one can be judged alone.
        operands: "sql !text*",
        interprets: "sql",
        readonly: true,
      },
      load: {
        options: "--source_format= --autodetect --replace --skip_leading_rows= --schema=",
        operands: "text read+remote text",
      },
      insert: { operands: "text read" },
      rm: { options: "-r|--recursive -f|--force -d|--dataset -t|--table", operands: "text*" },
      "mk cp update extract cancel truncate wait get-iam-policy set-iam-policy *-iam-policy-binding": {},
    },
  },
};
