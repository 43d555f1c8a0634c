// The command lines of hosting providers and hosted databases, which all read `PROGRAM GROUP… VERB NAME`.
import type { Table, Tables } from "../table.ts";
import { NO_FILES } from "./common.ts";

const DELETES = "delete|destroy|remove|rm|del|terminate|purge";

/** No command is vouched for as only reading, since a listing may hold a password. */
function provider(options: string, target: string, destroys = `... ${DELETES}`): Table {
  return { options: `-h|--help --version ${options}`, target, destroys, commands: { help: NO_FILES } };
}

const RAILWAY = `--environment ?--project ?$RAILWAY_TOKEN ?$RAILWAY_PROJECT_ID ?$RAILWAY_ENVIRONMENT_ID ?$RAILWAY_ENV
  railway-environment ?`;

export const providers: Tables = {
  hcloud: provider("--context= -o|--output=", "--context $HCLOUD_CONTEXT ?", `... ${DELETES}, server rebuild`),
  doctl: provider(
    "--context= -t|--access-token= -o|--output= -f|--force",
    "--context $DIGITALOCEAN_CONTEXT ?",
    `... ${DELETES}|delete-*, ... droplet-action rebuild`,
  ),
  railway: {
    ...provider(
      "-e|--environment= -s|--service= -p|--project= -y|--yes --json",
      RAILWAY,
      `down, delete|rm|remove, * ${DELETES}`,
    ),
    switches: { "link|init|unlink, environment|env": "railway-environment ?" },
    commands: {
      help: NO_FILES,
      "environment|env": {
        commands: {
          "delete|rm|remove new|create|add": { target: `operand ${RAILWAY}`, switches: {} },
          "edit|update config|show|info list|ls": { switches: {} },
        },
      },
    },
  },
  turso: {
    ...provider("-y|--yes", "", `db|group|org ${DELETES}`),
    commands: {
      db: {
        commands: {
          "destroy show inspect create import export": { target: "operand", operands: "text*" },
          shell: { target: "operand", operands: "text sql", interprets: "sql" },
        },
      },
    },
  },
  "neonctl|neon": provider(
    "--project-id= --branch= -o|--output= --api-key=",
    "--project-id ?, --branch",
    `* ${DELETES}, branches|branch reset|restore`,
  ),
  pscale: provider("--org= -f|--format= --force", "--org ?"),
  "linode-cli|linode|lin": provider("--as-user= --json", "--as-user ?", `* ${DELETES}|*-delete|rebuild`),
  "vultr-cli civo exo koyeb render northflank upstash ibmcloud oci openstack aiven|avn": provider("", "?"),
  scw: provider("-p|--profile= -o|--output=", "--profile $SCW_PROFILE ?"),
  "serverless|sls": provider(
    "-s|--stage= -r|--region= --aws-profile=",
    "--stage ?, --aws-profile $AWS_PROFILE",
    "remove",
  ),
  sst: provider("--stage=", "--stage $SST_STAGE ?", "remove"),
  sam: provider("--profile= --region= --stack-name=", "--profile $AWS_PROFILE =default, --stack-name", "delete"),
  "amplify eb": provider("--profile=", "--profile $AWS_PROFILE ?"),
  azd: provider("-e|--environment=", "--environment $AZURE_ENV_NAME ?", "down"),
  cdktf: provider("--auto-approve", "", "destroy"),
  vagrant: provider("-f|--force", "", "destroy"),
  s3cmd: provider("-n|--dry-run --delete-removed", "", "del|rm|rb, sync --delete-removed"),
  etcdctl: provider("--endpoints=", "--endpoints $ETCDCTL_ENDPOINTS =localhost", "del"),
  "kafka-topics|kafka-topics.sh": provider("--delete --topic= --bootstrap-server=", "--bootstrap-server", "--delete"),
  eksctl: {
    ...provider(
      "-p|--profile= -r|--region= -c|--cluster= -n|--name= -f|--config-file=read -o|--output= --approve -w|--wait",
      "--profile $AWS_PROFILE =default, --cluster --name",
      "delete|drain",
    ),
    switches: { "create cluster, utils write-kubeconfig": "kube-context ?" },
  },
  argocd: {
    ...provider(
      `--server= --argocd-context= --auth-token= !--config=list --kube-context= --core --grpc-web --insecure --plaintext
        -o|--output= -y|--yes --prune --dry-run`,
      "--server $ARGOCD_SERVER --argocd-context argocd-context ?",
      "app|appset|proj|cluster|repo delete|delete-resource|rm, app sync --prune",
    ),
    switches: { "context|ctx": "argocd-context" },
  },
  flux: provider("--context= -n|--namespace= --kubeconfig=list", "--context kube-context ?", "delete|uninstall"),
  "helmfile skaffold": provider("--kube-context=", "--kube-context kube-context ?", "destroy|delete"),
  kubectx: { options: "-h|--help -c|--current -d -u|--unset", operands: "text*", switches: { "": "kube-context" } },
};
