import { describe, expect, it } from "vitest";
import { effectsOf, isReadonly, verdictOf } from "../../support/decide.ts";

const PULL = "connect https://docker.io/alpine";

describe("container tools", () => {
  it.each([
    "docker --version",
    "docker --context staging ps -aq --filter status=exited",
    "docker image ls --digests",
    "docker logs -f --tail 20 web",
    "docker compose -f dev.yml logs -f api",
    "docker-compose ps",
    "docker rm --help",
    "podman pod ls",
    "nerdctl -n k8s.io images",
  ])("only reads: %s", (command) => {
    expect(isReadonly(command)).toBe(true);
  });

  it.each([
    "docker rm ps",
    "docker rm --help=false web",
    "docker --config ./other ps",
    "docker buildx inspect --bootstrap",
    "docker compose config -o all.yml",
    "docker swarm join-token worker",
    "docker exec web ls",
    "podman secret inspect --showsecret key",
    "docker scout cves web",
  ])("does more than read: %s", (command) => {
    expect(isReadonly(command)).toBe(false);
  });

  it.each([
    ["docker run -v ~/.ssh:/keys:ro alpine", ["read -r ~/.ssh", PULL]],
    ["docker run -v ./data:/data alpine", ["read -r data", "write -r data", PULL]],
    ["docker run --mount type=bind,source=/etc,target=/e,readonly alpine", ["read -r /etc", PULL]],
    ["docker run --mount type=bind,src=/etc,dst=/e,ro=false alpine", ["read -r /etc", "write -r /etc", PULL]],
    ["docker run -v cache:/cache -v /app/node_modules --mount type=volume,src=db,dst=/db alpine", [PULL]],
    ["docker run --env-file .env alpine", [PULL]],
    [
      "docker build --secret id=npm,src=$HOME/.npmrc -o out app",
      ["read ~/.npmrc", "write -r out", "read -r app", "connect …"],
    ],
    ["docker save -o web.tar web", ["write web.tar"]],
    ["docker cp ~/.aws web:/root", ["read -r ~/.aws", "connect ssh://web/root"]],
    ["docker compose config", ["read .env"]],
    ["docker compose config --services", []],
  ])("finds the effects of %s", (command, effects) => {
    expect(effectsOf(command)).toEqual(effects);
  });

  it.each([
    ['deny run "docker rm"', "docker -l debug container remove web", "deny"],
    ['deny run "docker image rm"', "docker rmi web", "deny"],
    ['deny run "docker compose down -v"', "docker compose -p shop down --volumes", "deny"],
    ['deny run "rm -rf"', "docker exec -u root -w /srv web rm -rf data", "deny"],
    ['deny run "rm -rf"', "docker run --rm --name job -e A=1 alpine sh -c 'rm -rf /data'", "deny"],
    ['deny run "rm -rf"', "docker run --entrypoint rm alpine -rf /data", "deny"],
    ['deny run "rm -rf"', "docker compose exec -T db rm -rf /data", "deny"],
    ['deny run "docker run --privileged"', "docker run alpine echo --privileged", "pass"],
    ['allow run "ls"', "docker exec web ls", "pass"],
    ['allow run "docker exec web ls"', "docker exec -it web ls -l", "allow"],
  ])("under %s, %s gets %s", (policy, command, verdict) => {
    expect(verdictOf(policy, command)).toBe(verdict);
  });
});
