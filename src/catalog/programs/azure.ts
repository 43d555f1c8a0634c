import type { Table, Tables } from "../table.ts";
import { ON_HELP, PASSWORD_OPTION, SECRET_VALUE } from "./common.ts";

// A letter's meaning depends on the command, so the word after it is left as an operand.
const PARAMETERS = "--*=data -a=? -c=? -d=? -i=? -l=? -p=? -r=? -s=? -t=? -u=? -v=? -w=? -y|--yes";

/** Any value may be `@file`. */
function calls(options = ""): Table {
  return { options: `${PARAMETERS} ${options}`, operands: "data*", when: ON_HELP };
}

const READS: Table = {
  ...calls("-f|--file=write !--destination= !--show-values !--show-secrets !--include-keys !--include-secrets"),
  readonly: true,
};
const CALLS = calls("-f|--file=read --template-file=read --src|--src-path=read --source=read+tree+remote");

const VERBS: Tables = {
  // A group or verb that prints a credential. The first pattern that fits wins.
  [`*key* *secret* *credential* *connection-string* *token* *password* *publishing* *-sas* *callback* appsettings kv`]:
    CALLS,
  // In some services these two are groups.
  "query logs": { ...READS, commands: { "create delete update set add remove download enable disable": CALLS } },
  "list list-* show show-* exists wait tail get-versions get-upgrades get-instance-view check-name": READS,
  "upload upload-batch": { ...CALLS, options: "--*=data -f|--file=read -s|--source=read+tree -c= -d=" },
  "download download-batch": {
    ...CALLS,
    options: "--*=data -f|--file|--dest=write -d|--destination=write+tree -c= -s=",
  },
  "invoke exec": { ...calls("--scripts|--command|--exec-command=shell+data"), wraps: "remote" },
  build: CALLS,
  [`create delete update set add remove start stop restart deallocate redeploy resize scale upgrade deploy up run
    import export restore purge recover login logout attach detach assign reset swap sync validate what-if install clear
    cancel move delete-* get-* set-* update-* generate-*`]: CALLS,
};

const GROUPS = `a aaaa account action-group activity-log address-pool alert app application-gateway area artifacts
  assignment authorization-rule availability-set backup-policy blob boot-diagnostics cluster cname collection component
  config consumer-group container container-rm cors database db definition deployment diagnostic-settings directory disk
  dns elastic-pool endpoint env eventhub extension file firewall firewall-rule flexible-server fs
  function group hostname hub identity image ingress ip-config item iteration job lb link lock log log-analytics
  manifest member metrics model mongodb mx namespace nat network-rule nic nodepool ns nsg operation owner peering
  permission plan policy pool pr private-dns private-endpoint probe profile project public-ip queue recommendation
  record-set ref replica repository revision route route-table rule run-command runs server service-endpoint share
  signed-in-user slot source sp sql ssl subnet subscription table task team topic txt usage user variable variable-group
  vault vnet vnet-gateway watcher webhook wiki work-item workspace zone`;

const SERVICE: Table = { groups: GROUPS, commands: VERBS, when: ON_HELP };

export const azure: Tables = {
  az: {
    target: "--subscription azure-subscription ? >azure-name, azure-ids ?--ids >azure-name",
    switches: {
      login: "azure-subscription ?",
      "account set": "azure-subscription --subscription",
      "aks get-credentials": "kube-context ?",
    },
    destroys: "... delete|delete-*|purge, storage remove",
    options: `--subscription= -o|--output= --query= -g|--resource-group= -n|--name= --only-show-errors --verbose !--debug
      -h|--help --version`,
    syntax: "gnu",
    readonly: true,
    // Unlike `az version`, it looks for updates.
    when: { "--version": { also: "url:https://raw.githubusercontent.com", method: "GET" } },
    commands: {
      "version find": { operands: "text*", readonly: true },
      account: {
        ...SERVICE,
        commands: {
          "list show list-locations": READS,
          set: { ...CALLS, options: "--subscription|-s|--name|-n=" },
          "clear get-access-token": CALLS,
        },
      },
      config: { commands: { get: READS, "set unset": CALLS } },
      keyvault: {
        ...SERVICE,
        commands: {
          ...VERBS,
          "key certificate": SERVICE,
          secret: {
            commands: { "list list-versions list-deleted": READS, download: calls("-f|--file=write"), "*": CALLS },
          },
        },
      },
      // `build` is a verb everywhere else.
      pipelines: { ...SERVICE, commands: { ...VERBS, build: SERVICE } },
      rest: {
        options: `-m|--method=method -u|--uri|--url=url -b|--body=data --headers= --uri-parameters|--url-parameters=
          --resource= --output-file=write --skip-authorization-header`,
        scheme: "https",
      },
      "login logout configure upgrade interactive feedback ssh": {},
      "*": SERVICE,
    },
    secrets: { "az login": PASSWORD_OPTION, "keyvault secret": SECRET_VALUE },
  },
};
