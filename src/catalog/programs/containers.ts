import { ANY } from "../../text/holes.ts";
import type { Table, Tables } from "../table.ts";
import { changes, NO_FILES, PASSWORD_OPTION, shows } from "./common.ts";

const MOUNT = "read+write+tree+mount";

const LIST = shows("-a|--all -f|--filter= --format= --no-trunc -q|--quiet --noheading --sort=");
const INSPECT = shows("-f|--format= -s|--size --type= --pretty -v|--verbose --platform=");
const LOGS = shows(`--details -f|--follow --since= --until= -n|--tail= -t|--timestamps --index= --no-color
  --no-log-prefix --no-trunc --raw`);
const STATS = shows("-a|--all --format= --no-stream --no-trunc");
const EVENTS = shows("-f|--filter= --format= --since= --until= --json");
const REMOVE = changes("-f|--force -a|--all");
const PRUNE = changes("-a|--all --filter= -f|--force --volumes --keep-storage=");
const COPY: Table = {
  options: "-a|--archive -L|--follow-link -q|--quiet --all --index=",
  operands: "read+remote target+remote",
  recursive: true,
};
const EXPORT = changes("-o|--output=write --platform= --index= --format= -q|--quiet");
const BASICS: Tables = { "ls|list": LIST, inspect: INSPECT, "rm|remove": REMOVE, prune: PRUNE };

const PROCESS = `-d|--detach --detach-keys= -e|--env= --env-file=list -i|--interactive --privileged -t|--tty -u|--user=
  -w|--workdir=`;
const LIMITS = `--blkio-weight= --cpu-period= --cpu-quota= --cpu-rt-period= --cpu-rt-runtime= -c|--cpu-shares= --cpus=
  --cpuset-cpus= --cpuset-mems= -m|--memory= --memory-reservation= --memory-swap= --pids-limit= --restart=`;
const LAUNCH: Table = { operands: "last command", wraps: "remote" };
const RUN: Table = {
  ...LAUNCH,
  operands: "last+image+remote command",
  options: `${PROCESS} ${LIMITS} -v|--volume=${MOUNT} --mount=${MOUNT} --device=${MOUNT} --entrypoint=entrypoint
    --health-cmd=shell --cidfile=write --label-file=read --add-host= --annotation= -a|--attach= --blkio-weight-device=
    --cap-add= --cap-drop= --cgroup-parent= --cgroupns= --cpu-count= --cpu-percent= --device-cgroup-rule=
    --device-read-bps= --device-read-iops= --device-write-bps= --device-write-iops= --disable-content-trust --dns=
    --dns-option|--dns-opt= --dns-search= --domainname= --expose= --gpus= --group-add= --health-interval=
    --health-retries= --health-start-interval= --health-start-period= --health-timeout= -h|--hostname= --init
    --io-maxbandwidth= --io-maxiops= --ip= --ip6= --ipc= --isolation= --kernel-memory= -l|--label= --link=
    --link-local-ip= --log-driver= --log-opt= --mac-address= --memory-swappiness= --name= --network|--net=
    --network-alias|--net-alias= --no-healthcheck --oom-kill-disable --oom-score-adj= --pid= --platform= -p|--publish=
    -P|--publish-all --pull= -q|--quiet --read-only --rm --runtime= --security-opt= --shm-size= --sig-proxy
    --stop-signal= --stop-timeout= --storage-opt= --sysctl= --tmpfs= --ulimit= --use-api-socket --userns= --uts=
    --volume-driver= --volumes-from= --pod= --replace --secret= --arch= --os= --uidmap= --gidmap= --systemd= --tz=`,
};
const BUILD: Table = {
  options: `-f|--file=read -t|--tag= --build-arg= --build-context= --secret=read+mount -o|--output=write+tree+mount
    --iidfile=write --metadata-file=write --add-host= --allow= --annotation= --attest= --builder= --cache-from=
    --cache-to=write+tree+mount --call= --cgroup-parent= --check --compress --force-rm --label= --load -m|--memory=
    --network= --no-cache --no-cache-filter= --platform= --progress= --provenance= --pull --push -q|--quiet --rm --sbom=
    --shm-size= --squash --ssh= --target= --ulimit=`,
  operands: "read+tree+remote",
  // The Dockerfile names the images that it pulls.
  also: `image:${ANY}`,
  when: { "--push": { recast: "--tag=image+remote" } },
};

const CONTAINER: Tables = {
  "run create": RUN,
  exec: { ...LAUNCH, options: PROCESS },
  cp: COPY,
  "ls|list|ps": shows(`${LIST.options ?? ""} -n|--last= -l|--latest -s|--size --pod`),
  inspect: INSPECT,
  logs: LOGS,
  stats: STATS,
  "top port diff exists": shows(),
  "rm|remove": changes("-f|--force -l|--link -v|--volumes -a|--all"),
  prune: PRUNE,
  export: EXPORT,
  "stop restart kill": changes("-s|--signal= -t|--timeout|--time= -a|--all"),
  "start attach": changes("-a|--attach -i|--interactive --detach-keys= --no-stdin --sig-proxy"),
  commit: changes("-a|--author= -c|--change= -m|--message= -p|--pause --no-pause"),
  update: changes(LIMITS),
  "pause unpause rename wait": NO_FILES,
};

const IMAGE: Tables = {
  build: BUILD,
  "ls|list": shows(`${LIST.options ?? ""} --digests --tree`),
  inspect: INSPECT,
  history: shows("--format= -H|--human --no-trunc --platform= -q|--quiet"),
  "rm|remove": changes("-f|--force --no-prune --platform= -a|--all"),
  prune: PRUNE,
  "pull push": {
    ...changes("-a|--all-tags --platform= -q|--quiet --disable-content-trust"),
    operands: "image+remote image*",
  },
  save: EXPORT,
  load: changes("-i|--input=read --platform= -q|--quiet"),
  import: { options: "-c|--change= -m|--message= --platform=", operands: "read+remote text" },
  tag: NO_FILES,
};

/** The images, and so the registries, are named in its files. */
const fetching = (options: string): Table => ({ ...changes(options), also: `image:${ANY}` });

const COMPOSE: Table = {
  options: `-f|--file=read -p|--project-name= --profile= --env-file=list --project-directory=cwd --ansi= --parallel=
    --progress= --all-resources --compatibility --dry-run --no-ansi --verbose`,
  readonly: true,
  commands: {
    "ps ls images volumes": shows("-a|--all --filter= --format= --no-trunc --orphans -q|--quiet --services --status="),
    logs: LOGS,
    stats: STATS,
    events: EVENTS,
    "top port version help": shows("--index= --protocol= --short -f|--format="),
    // It prints the files with the values from `.env` filled in.
    "config|convert": {
      ...shows(`--format= --hash= --images --networks --no-consistency --no-interpolate --no-normalize --profiles
        --no-path-resolution -o|--output=write -q|--quiet --resolve-image-digests --services --volumes`),
      also: "read:.env",
      when: { "--quiet --services --volumes --profiles --images --networks --hash": { also: "" } },
    },
    exec: { ...LAUNCH, options: `${PROCESS} -T|--no-tty|--no-TTY --index=` },
    run: {
      ...LAUNCH,
      options: `${PROCESS} -T|--no-tty|--no-TTY -v|--volume=${MOUNT} --entrypoint=shell --env-from-file=read --build
        --cap-add= --cap-drop= -l|--label= --name= --no-deps -p|--publish= --pull= -q|--quiet --quiet-build --quiet-pull
        --remove-orphans --rm -P|--service-ports --use-aliases`,
    },
    "up create": fetching(`-d|--detach --build --no-build --abort-on-container-exit --abort-on-container-failure
      --always-recreate-deps --attach= --no-attach= --attach-dependencies --exit-code-from= --force-recreate --no-color
      --no-deps --no-log-prefix --no-recreate --no-start --pull= --quiet-build --quiet-pull --remove-orphans
      -V|--renew-anon-volumes --scale= -t|--timeout= --timestamps --wait --wait-timeout= -w|--watch -y|--yes`),
    down: changes("--remove-orphans --rmi= -t|--timeout= -v|--volumes|--volume"),
    rm: changes("-f|--force -s|--stop -v|--volumes"),
    build: changes(`--build-arg= --builder= --check -m|--memory= --no-cache --parallel --print --pull --push -q|--quiet
      --ssh= --with-dependencies`),
    "start stop restart kill": changes("-t|--timeout= -s|--signal= --no-deps --remove-orphans"),
    "pull push": fetching("-q|--quiet --include-deps --ignore-pull-failures --ignore-push-failures --policy="),
    cp: COPY,
    export: EXPORT,
    "attach commit pause unpause publish scale wait watch": NO_FILES,
  },
};

const BUILDX: Table = {
  options: "--builder=",
  readonly: true,
  commands: {
    "build|b": BUILD,
    "ls du version inspect": shows("--format= --no-trunc --filter= --verbose"),
    prune: PRUNE,
    rm: REMOVE,
    imagetools: { commands: { inspect: { ...shows("--format= --raw"), operands: "image+remote*" }, create: {} } },
    "bake|f create use stop": {},
  },
};

function manages(commands: Tables): Table {
  return { readonly: true, commands };
}

function shortFor(group: string, names: string): Record<string, string> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, `${group} ${name}`]));
}

// Another settings folder brings its own plugins and credential helpers.
const CLIENT = `!--config=list -c|--context= -D|--debug -H|--host=host -l|--log-level= --tls --tlsverify
  --tlscacert=list --tlscert=list --tlskey=list -v|--version -h|--help`;

const DAEMON: Table = {
  settings: { DOCKER_HOST: "host" },
  inherits: "DOCKER_HOST",
  target: "^--context ^--host $DOCKER_HOST $DOCKER_CONTEXT docker-context =default",
  implicit: { "--host": "$DOCKER_HOST", "--context": "$DOCKER_CONTEXT" },
};

const DOCKER: Table = {
  options: CLIENT,
  readonly: true,
  ...DAEMON,
  shortcuts: {
    ...shortFor(
      "container",
      `attach commit cp create diff exec export kill logs pause port ps rename restart rm run start stats stop top
      unpause update wait`,
    ),
    ...shortFor("image", "build history import load pull push save tag"),
    ...shortFor("system", "events info"),
    images: "image ls",
    rmi: "image rm",
  },
  commands: {
    container: manages(CONTAINER),
    image: manages(IMAGE),
    compose: COMPOSE,
    "buildx|builder": BUILDX,
    inspect: INSPECT,
    "version help": shows("-f|--format="),
    search: shows("-f|--filter= --format= --limit= --no-trunc"),
    login: { options: "-u|--username= -p|--password= --password-stdin", operands: "host", scheme: "https" },
    "logout init": NO_FILES,
    system: manages({ "df info": INSPECT, events: EVENTS, prune: PRUNE, "reset migrate": REMOVE }),
    "volume network": manages({ ...BASICS, "create update connect disconnect": NO_FILES }),
    context: manages({ ...BASICS, show: shows(), "create update use": NO_FILES, "export import": {} }),
    "config secret": manages({ ...BASICS, inspect: shows("-f|--format= --pretty"), create: { operands: "text read" } }),
    manifest: manages({
      inspect: { ...shows("-v|--verbose --insecure"), operands: "image+remote*" },
      "create push": { operands: "image+remote*" },
      "annotate rm": NO_FILES,
    }),
    plugin: manages({ ...BASICS, "create disable enable install push set upgrade": {} }),
    "node service": manages({ ...BASICS, ps: LIST, logs: LOGS, "create update demote promote rollback scale": {} }),
    stack: manages({
      "ls|list ps services": LIST,
      "rm|remove|down": NO_FILES,
      "deploy|up config": changes("-c|--compose-file=read -d|--detach --prune --resolve-image= --with-registry-auth"),
    }),
    swarm: manages({ "ca init join join-token leave unlock unlock-key update": REMOVE }),
    trust: manages({ inspect: INSPECT, "key revoke sign signer": {} }),
  },
  switches: { "context use": "docker-context", "context update": "docker-context ?" },
  destroys: `system prune|reset, volume rm|prune, container prune, container rm --volumes, machine rm|reset,
    compose down|rm --volumes, compose up --renew-anon-volumes`,
  detaches: "--detach",
  stores: "apply create replace",
  secrets: { "docker login, podman login, nerdctl login": PASSWORD_OPTION },
  alike: ["docker, podman"],
};

export const containers: Tables = {
  docker: DOCKER,
  "docker-compose podman-compose": {
    ...COMPOSE,
    ...DAEMON,
    destroys: "down|rm --volumes, up --renew-anon-volumes",
    options: `${COMPOSE.options ?? ""} ${CLIENT}`,
  },
  podman: {
    ...DOCKER,
    target: "--connection --url $CONTAINER_HOST $CONTAINER_CONNECTION =default",
    settings: { "CONTAINER_HOST DOCKER_HOST": "host" },
    inherits: "CONTAINER_HOST",
    implicit: { "--url": "$CONTAINER_HOST", "--connection": "$CONTAINER_CONNECTION" },
    options: `-c|--connection|--context= --url|--host|-H=host --identity=list -r|--remote --log-level= -v|--version
      --help --cgroup-manager= --events-backend= --storage-driver= --ssh= --syslog --transient-store !--root= !--runroot=
      !--tmpdir= !--imagestore= !--volumepath= !--storage-opt= !--config= !--module= !--hooks-dir= !--cdi-spec-dir=
      !--network-config-dir= !--network-cmd-path=shell !--conmon=shell !--runtime=shell !--runtime-flag= --out=write`,
    commands: {
      ...DOCKER.commands,
      pod: manages({ ...BASICS, ps: LIST, logs: LOGS, stats: STATS, "create start stop restart kill": {} }),
      machine: manages({ ...BASICS, info: INSPECT, "init start stop set reset ssh": {} }),
      unshare: { operands: "command" },
    },
  },
  nerdctl: {
    ...DOCKER,
    target: "--address $CONTAINERD_ADDRESS =default",
    inherits: "",
    implicit: { "--address": "$CONTAINERD_ADDRESS", "--namespace": "$CONTAINERD_NAMESPACE" },
    options: `-n|--namespace= -a|-H|--address|--host=host --snapshotter|--storage-driver= --cgroup-manager= --debug
      --debug-full --experimental --insecure-registry --host-gateway-ip= --bridge-ip= !--cni-path= !--cni-netconfpath=
      !--data-root= !--hosts-dir= -v|--version -h|--help`,
  },
};
