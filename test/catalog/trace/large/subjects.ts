// The rows of the toolchains that take too long to install and start for `npm run test:trace`. Most need seconds for
// one start, so one command tries several options of its help, each with a place of its own.
import { wordsOf } from "../../../../src/catalog/table.ts";
import { HOME } from "../../../support/decide.ts";
import { few, NEW, OTHER, slow, type Subject } from "../subjects.ts";
import { REGISTRY, type Files } from "../tracer.ts";

const places = (options: string, joiner = " "): string =>
  options
    .split(/\s+/)
    .map((option, at) => `${option}${joiner}${NEW}${at}`)
    .join(" ");

const DOTNET = {
  "a.csproj":
    '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework><OutputType>Exe</OutputType><UseAppHost>false</UseAppHost></PropertyGroup></Project>',
  "sub/a.cs": "class  A { static void Main() {} }\n",
  [`${HOME}/.nuget/NuGet/NuGet.Config`]: "<configuration><packageSources><clear/></packageSources></configuration>",
  // Without this mark of an earlier start, NuGet first makes its settings private.
  [`${HOME}/.local/share/NuGet/Migrations/1`]: "",
};
const DOTNET_OWN = { own: /^(bin|obj|TestResults)\/|^packages\.lock\.json$/ };
const ZIG = { "a.zig": "test {}\n", "build.zig": 'pub fn build(_: *@import("std").Build) void {}\n' };
const DART = { "pubspec.yaml": "name: a\nenvironment: {sdk: ^3.0.0}\n", "sub/a.dart": "void  main() {}\n" };
const DART_OWN = { own: /^(\.dart_tool\/|pubspec\.lock$)/ };
const PHP = { "sub/a.php": "<?php\nif(1){}\n", "sub/a.inc": "<?php\nif(1){}\n", "sub/a.x": "<?php\nif(1){}\n" };
const RAILS = {
  "bin/rails": 'APP_PATH = File.expand_path("../config/application", __dir__)\nrequire "rails/commands"\n',
  "config/application.rb": `require "rails"\nrequire "action_controller/railtie"\nrequire "rails/test_unit/railtie"
    class A < Rails::Application; config.eager_load = false; end\n`,
  "config/environment.rb": 'require_relative "application"\nRails.application.initialize!\n',
  "config.ru": "",
  "test/a_test.rb": "",
};

export const LARGE_SUBJECTS: readonly Subject[] = [
  few([`dotnet build ${places("--output")}`, `dotnet run ${places("--artifacts-path")}`], DOTNET, DOTNET_OWN),
  // The worker's log gets a new name beside the one that is given.
  few(
    [`dotnet test -d log --results-directory ${NEW} a.dll`],
    { ...DOTNET, "a.dll": "" },
    { own: /^log\.host\./, startsWorker: true },
  ),
  few(
    [
      `dotnet restore --use-lock-file ${places("--packages --lock-file-path")}`,
      `dotnet restore -f --configfile ${OTHER}/value`,
      "dotnet clean",
      "dotnet list reference",
      "dotnet sln list",
      "dotnet tool list",
      "dotnet workload list",
    ],
    DOTNET,
    DOTNET_OWN,
  ),
  few([`dotnet format whitespace --folder ${places("--report")}`], DOTNET, DOTNET_OWN),

  few(
    [
      `zig test a.zig ${places("--cache-dir --global-cache-dir")} --test-cmd rm --test-cmd b.txt`,
      `zig test a.zig ${places("-femit-bin -femit-docs", "=")}`,
    ],
    ZIG,
    { own: /^\.zig-cache\// },
  ),
  few([`zig build ${places("--prefix --cache-dir")}`], ZIG, { own: /^(\.zig-cache|zig-out)\// }),

  slow("dart format % sub", DART, {
    help: "dart format -h -v",
    only: undefined,
    loadsProject: false,
    own: /^pubspec\.yaml$/,
    more: ["none", "show", "write", "none -o write"].map((mode) => `dart format -o ${mode} sub`),
  }),
  few(["dart analyze", `dart analyze --cache=${NEW} sub`, "dart test"], DART, DART_OWN),

  few(
    ["gradle build", `gradle build ${places("-g --project-cache-dir")}`],
    { "settings.gradle": "" },
    { own: /^(\.gradle|build)\//, startsWorker: true },
  ),
  few(
    ["sbt test", `sbt ${places("--sbt-dir --sbt-boot --sbt-cache --ivy")} test`],
    { "build.sbt": "", [`${HOME}/.sbt/repositories`]: `[repositories]\nlocal\n` },
    { own: /^(project|target)\// },
  ),
  few(
    [
      `bazel build ${places(
        `--profile --memory_profile --starlark_cpu_profile --build_event_json_file --build_event_text_file
        --build_event_binary_file --execution_log_json_file --disk_cache --repository_cache`,
        "=",
      )} //...`,
      `bazel ${places("--output_base --failure_detail_out", "=")} test --registry=http://127.0.0.1:9 //...`,
    ],
    {
      "MODULE.bazel": "",
      BUILD: "",
      [`${HOME}/.bazelrc`]: `startup --batch\ncommon --registry=http://${REGISTRY} --http_connector_attempts=1\n`,
    },
    { own: /^(bazel-\w+|MODULE\.bazel\.lock)$/ },
  ),
  few(
    [
      "nix develop -c true",
      ...[
        `--profile ${NEW}`,
        `--store ${NEW}`,
        `--eval-store ${NEW}`,
        `--file ${OTHER}/value`,
        "--inputs-from http://127.0.0.1:9/a.tar.gz",
        "--override-flake a http://127.0.0.1:9/a.tar.gz a",
      ].map((option) => `nix develop ${option} -c true`),
    ],
    { "flake.nix": "{ outputs = _: {}; }\n" },
    { own: /^flake\.lock$/ },
  ),

  few(
    ["prisma generate", `prisma generate --schema ${OTHER}/value`],
    {
      "package.json": "{}",
      "schema.prisma":
        'generator a {\nprovider = "prisma-client"\noutput = "out"\n}\ndatasource b {\nprovider = "sqlite"\n}\n',
    },
    { own: /^out\// },
  ),
  few(
    ["next build", "next build sub", "next build --experimental-cpu-prof"],
    { "package.json": "{}", ".next/old.txt": "" },
    { own: /^(sub\/)?\.next(-profiles)?\// },
  ),
  few(["ng build", "ng test"], {
    "package.json": "{}",
    "angular.json": JSON.stringify({
      version: 1,
      projects: { a: { root: "", projectType: "application", architect: { build: { builder: "a:b" } } } },
    }),
  }),
  few(
    ["lerna run build", `lerna run build --profile --profile-location ${NEW}`, "lerna run build --npm-client touch"],
    {
      "package.json": '{"workspaces":["sub"]}',
      "lerna.json": '{"version":"1.0.0","useNx":false}',
      "sub/package.json": '{"name":"a","version":"1.0.0","scripts":{"build":"true"}}',
    },
    { own: /^(\.nx|node_modules)\// },
  ),
  few(["rails test", "rails test -f -n a test/a_test.rb", "rails routes -E -g a"], RAILS, { own: /^(log|tmp)\// }),

  slow("phpcbf % sub", PHP, {
    only: undefined,
    files: { ...PHP, list: "sub/a.php\n" },
    more: [
      "--suffix=.new sub",
      "--extensions=x sub",
      "--file-list=list",
      `--bootstrap=${OTHER}/value sub`,
      "-d a=b .",
    ].map((rest) => `phpcbf ${rest}`),
  }),
  {
    command: "protoc % a.proto",
    files: { "a.proto": 'syntax = "proto3";\n', options: "--descriptor_set_out=/dev/null\n" },
    more: ["protoc @options a.proto"],
    own: /^(a[._]pb|A|GPBMetadata\/)/,
  },
];

/** What a program may load from a project before it looks at its options. */
export const PROJECT_SETTINGS: Files = Object.fromEntries([
  ...wordsOf(`package.json tsconfig.json pyrightconfig.json cdk.json firebase.json .firebaserc vercel.json devbox.json
    .changeset/config.json .xo-config.json`).map((name) => [name, "{}"]),
  ...wordsOf(`webpack.config.js rollup.config.js vite.config.js tsup.config.js astro.config.mjs nuxt.config.js xo.config.js
    pyproject.toml setup.cfg pixi.toml wrangler.toml netlify.toml supabase/config.toml Project.toml terragrunt.hcl main.tf
    .condarc .Rprofile .ghci .ocamlinit .guile .duckdbrc .goreleaser.yaml compose.yaml ipython_config.py .env
    .corepack.env`).map((name) => [name, ""]),
]);

/** As `ASKED_FOR_VERSION`. */
export const LARGE_ASKED_FOR_VERSION: Readonly<Record<string, string>> = {
  "--version --help": `rsync 7z cpio meson ncat mksh yash autopep8 bandit pipx trash trash-put ansible ansible-playbook
    ansible-pull ansible-console ansible-inventory ansible-galaxy ansible-doc ansible-config ansible-vault jshell`,
  "-v": "lua",
  "--version --help -version -v -V": `aws podman podman-compose mysql mysqlshow mysqldump mysqladmin packer pyflakes3 locate
    plocate iostat mpstat atq groovy ghci runghc scala kotlin guile racket ocaml ipython3 expect http https nc twine yapf3
    autoflake rclone ksh ash dnf rpm pacman flatpak kubectl oc helm kustomize minikube tofu terragrunt pixi duckdb conda
    mamba micromamba julia mongodump mongoexport mongorestore mongoimport xh xhs goreleaser vault zed astro basedpyright cdk
    changeset corepack nuxt ovsx rollup standard tsgo tsup vercel vite-node vsce webpack xo mongosh`,
};
