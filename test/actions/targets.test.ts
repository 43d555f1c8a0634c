import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { settingLine } from "../../src/actions/command/stored-settings.ts";
import { diskOf, HOME, PROJECT, verdictOf } from "../support/decide.ts";

const POLICY = 'allow Bash\ndeny run where target contains "prod" unless readonly';
const cases = (list: string) => list.split(/;;|\n/).map((one) => one.trim());

function settings(name: string): Record<string, string> {
  return {
    [`${HOME}/.kube/config`]: `users:\n- token: hunter2\ncurrent-context: ${name}\n`,
    [`${HOME}/.config/gcloud/active_config`]: "work",
    [`${HOME}/.config/gcloud/configurations/config_work`]: `[core]\r\nproject = shop-${name}\r\n`,
    [`${HOME}/.azure/azureProfile.json`]: `\uFEFF{"subscriptions": [{"name": "other", "user": {"name": "a"}, "isDefault": false}, {"name": "${name}", "user": {"name": "a"}, "isDefault": true}]}`,
    [`${HOME}/.docker/config.json`]: `{"auths": {"a": "hunter2"}, "currentContext": "${name}"}`,
    [`${PROJECT}/.terraform/environment`]: name,
    [`${PROJECT}/fly.toml`]: `app = "shop-${name}"\n`,
    [`${PROJECT}/.env`]: `KEY=hunter2\nDATABASE_URL="postgres://a:hunter2@${name}.example.com/a"\n`,
  };
}
const verdict = (command: string, name = "dev", env: Record<string, string> = {}) =>
  verdictOf(POLICY, command, { files: { ...diskOf(settings(name)), variable: (key) => env[key] } });

const STORED = cases(`kubectl apply -f a.yaml;; echo a > a.yaml && kubectl apply -f a.yaml;; helm upgrade a b
  gcloud run deploy web;; az group create -n a;; docker rm a;; terraform apply;; fly deploy;; prisma migrate deploy`);

describe("a command's target", () => {
  it.each(STORED)("comes from the settings files of %s", (command) => {
    expect([verdict(command, "prod"), verdict(command, "dev")]).toEqual(["deny", "allow"]);
  });

  it("is all that the audit log keeps of those files", () => {
    const kept = Object.entries(settings("prod")).map(([path, text]) => [path, settingLine(text, path) ?? ""] as const);
    expect(JSON.stringify(kept)).not.toContain("hunter2");
    const files = diskOf(Object.fromEntries(kept));
    expect(STORED.filter((command) => verdictOf(POLICY, command, { files }) !== "deny")).toEqual([]);
  });

  it.each(
    cases(`AWS_PROFILE=prod aws s3 rm s3://a/b;; export AWS_PROFILE=prod; aws s3 rm s3://a/b;; heroku restart -a shop-prod
      kubectl config use-context prod && kubectl delete pod a;; kubectl config use-context prod; helm uninstall a
      terraform workspace select prod && terraform apply;; gcloud config set project prod && gcloud run deploy a
      az account set -s prod && az group create -n a;; docker context use prod && docker rm a;; vercel --prod
      psql -h prod.example.com -c 'delete from a';; psql postgres://prod.example.com/a -c 'delete from a'
      RAILS_ENV=production rails db:migrate;; php artisan migrate --env=production;; pulumi up -s prod
      for a in 1 2; do kubectl apply -f a; kubectl config use-context prod; done`),
  )("is production in %s", (command) => expect(verdict(command)).toBe("deny"));

  it.each(
    cases(`git commit -m 'Fix prod';; aws s3 cp prod.txt s3://a;; aws --profile prod s3 ls;; kubectl --context dev apply -f prod.yaml
      kubectl config use-context dev && kubectl apply -f a;; terraform workspace select dev && terraform apply
      terraform fmt;; psql postgres://a:prod@localhost/a -c 'delete from a';; terraform -chdir=other apply
      sudo -u postgres psql -c 'delete from a'`),
  )("is not production in %s", (command) => expect(verdict(command, "prod")).toBe("allow"));

  it("is inherited, unless an option says otherwise", () => {
    expect(verdict("aws s3 rm s3://a/b", "dev", { AWS_PROFILE: "prod" })).toBe("deny");
    expect(verdict("aws --profile dev s3 rm s3://a/b", "dev", { AWS_PROFILE: "prod" })).toBe("allow");
    expect(verdict("psql -c 'delete from a'", "dev", { PGHOST: "prod" })).toBe("deny");
  });

  it("stays what it was after a switch that may have failed", () => {
    expect(verdict("kubectl config use-context dev; kubectl apply -f a", "prod")).toBe("deny");
  });

  it.each(
    cases(`kubectl --context "$C" apply -f a;; cp a ~/.kube/config && kubectl apply -f a;; ssh a kubectl delete pod a
      aws eks update-kubeconfig --name a && kubectl apply -f a;; heroku restart;; sudo kubectl apply -f a`),
  )("is unknown in %s", (command) => expect(verdict(command)).toBe("ask"));
});

describe("what the real programs acted on", () => {
  // Seen with kubectl, helm, the AWS CLI, OpenTofu, docker, psql, gcloud, az and wrangler. A row marked `source` follows
  // the program's source instead. `unknown` marks a spelling that is not read.
  const seen = readFileSync(new URL("targets-seen.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  type Seen = {
    command: string;
    files?: Record<string, string>;
    env?: Record<string, string>;
    real: string;
    unknown?: true;
    source?: true;
  };
  const decide = (
    rule: string,
    command: string,
    contents: Record<string, string>,
    env: Record<string, string> = {},
  ) => {
    const variableNames = (start: string) => Object.keys(env).filter((name) => name.startsWith(start));
    return verdictOf(`default allow ${rule}`, command, {
      files: { ...diskOf(contents), variable: (key) => env[key], variableNames },
    });
  };

  it.each(seen)("is found, also from what the audit log keeps: %s", (row) => {
    const { command, files = {}, env, real, unknown } = JSON.parse(row) as Seen;
    const whole = Object.entries(files).map(([path, text]) => [path.replace("~", HOME), text] as const);
    const kept = whole.map(
      ([path, text]) => [path, path.startsWith(".git/") ? text : (settingLine(text, `/${path}`) ?? "")] as const,
    );
    expect(JSON.stringify(kept)).not.toContain("hunter2");
    for (const contents of [whole, kept])
      expect(decide('deny run where target contains "prod"', command, Object.fromEntries(contents), env)).toBe(
        unknown ? "ask" : real === "prod" ? "deny" : "allow",
      );
  });

  it("is the address that psql is given beside a host", () => {
    expect(decide('deny run where target == "10.0.0.2"', "psql -h dev -l", {}, { PGHOSTADDR: "10.0.0.2" })).toBe(
      "deny",
    );
  });

  it("is read from a line that an older audit log cut short", () => {
    expect(
      decide('deny run where target == "prod"', "kubectl get pods", {
        [`${HOME}/.kube/config`]: 'current-context: "prod',
      }),
    ).toBe("deny");
  });

  it("is not all there is to a command that acts as somebody else", () => {
    const suggested = 'allow run "kubectl get pod" where readonly and target == "dev" and not connects';
    const of = (options: string) =>
      verdictOf(suggested, `kubectl get pods ${options}`, { files: diskOf(settings("dev")) });
    expect(["-A", "--as admin", "--as=dev", "--user admin", "--token a"].map(of)).toEqual([
      "allow",
      "pass",
      "pass",
      "pass",
      "pass",
    ]);
  });
});

describe("`destroys`", () => {
  const alone = (command: string) => verdictOf("allow Bash\ndeny run where destroys", command);
  const packed = (command: string) => verdictOf('use "perm:cloud"\nuse "perm:databases"', command);

  it.each(
    cases(`npx knex --env a migrate:rollback --all;; npx sequelize-cli db:migrate:undo:all;; typeorm schema:drop -d a.ts
      bin/rails db:create db:drop;; php artisan migrate:refresh;; sail art db:wipe;; sail down -v;; python3 manage.py flush
      php bin/console doctrine:database:drop --force;; node ace migration:fresh;; alembic -c a.ini downgrade base
      flask --app a db downgrade base;; sqlx db drop;; diesel database reset;; mix ecto.reset;; flyway -url=a clean
      liquibase drop-all;; dotnet ef database update 0;; dropdb a;; docker-compose down -v;; docker volume prune
      heroku pg:reset;; fly volumes rm a;; railway down;; vercel rm a;; netlify sites:delete;; wrangler d1 delete a
      doctl compute droplet delete a;; neonctl branches delete a;; pscale database delete a;; firebase firestore:delete a
      eksctl delete cluster -n a;; argocd app delete a;; turso db destroy a;; az group delete -n a;; aws s3 rb s3://a
      az appconfig kv delete --key a;; gcloud sql instances delete a;; terraform apply -destroy;; http DELETE example.com/a;; psql -c 'drop table a'
      curl https://example.com -d '{"query":"mutation { volumeDelete(id: 1) }"}'`),
  )("is true of %s, and the packs ask", (command) => {
    expect([alone(command), packed(command)]).toEqual(["deny", "ask"]);
  });

  it.each(
    cases(`knex migrate:latest;; rails db:migrate;; php artisan migrate;; python a.py flush;; alembic upgrade head
      docker compose down;; kubectl delete pod a --dry-run=client;; aws s3 rm --dryrun s3://a/b;; terraform destroy --help
      gcloud run deploy "$NAME";; hcloud server list;; acme list;; grep delete a;; git commit -m delete;; rake test "$A"
      acme "do not delete";; curl https://example.com/delete`),
  )("is false of %s", (command) => expect([alone(command), packed(command)]).toEqual(["allow", "pass"]));

  it.each(
    cases(`acme volumes delete a;; acme db:reset;; kubectl "$VERB" pod a;; rails runner 'User.delete_all'
      php artisan tinker --execute="Artisan::call('migrate:fresh');"`),
  )("is unknown of %s", (command) => expect([alone(command), packed(command)]).toEqual(["ask", "ask"]));
});
