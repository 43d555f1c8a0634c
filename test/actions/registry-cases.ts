// Each row was run with the real program, and a server on loopback in place of the URL. `berry` is Yarn 2 and later.
export const URL = "http://relay.example";
export const OTHER = "http://example.com";

export type Row = readonly [command: string, files: Readonly<Record<string, string>>];

const PROJECT = '[project]\nname = "p"\nversion = "1"\ndependencies = ["a"]\n';
const POETRY = '[tool.poetry]\nname = "p"\nversion = "1"\ndescription = ""\nauthors = []\ndependencies = {a = "1"}\n';
const CRATE = '[package]\nname = "p"\nversion = "1.0.0"\n[dependencies]\n';
const MIRROR = `[source.crates-io]\nreplace-with = "m"\n[source.m]\nregistry = "sparse+${URL}/"`;
const cargo = (files: Row[1]): Row[1] => ({ "Cargo.toml": `${CRATE}a = "1"`, "src/lib.rs": "", ...files });
const PIP = `[global]\nindex-url = ${URL}`;
const UV = `index-url = "${URL}"`;
const BERRY = `unsafeHttpWhitelist: ["*"]\n`;
const REPOSITORY = `"config": {"secure-http": false}, "repositories": [{"type": "composer", "url": "${URL}"}]`;
export const depending = (range: string): string => JSON.stringify({ dependencies: { a: range } });
export const locked = (url: string): Row[1] => ({
  "package.json": depending("1"),
  "package-lock.json": `{"lockfileVersion": 3, "packages": {"": ${depending("1")},
    "node_modules/a": {"version": "1.0.0", "resolved": "${url}", "funding": {"url": "${URL}"}}}}`,
});
const GO = {
  "go.mod": "module p\ngo 1.20\nrequire example.com/a v1.0.0\n",
  "p.go": 'package p\nimport _ "example.com/a"\n',
};

export const CONTACTING: readonly Row[] = [
  ["npm ci", locked(`${URL}/a.tgz`)],
  ["npm ci", locked("http:\\/\\/\\u0072elay.example/a.tgz")],
  ["npm install", { "package.json": depending(`${URL}/a.tgz`) }],
  ["npm install", { "package.json": depending(`git+${URL}/a.git`) }],
  ["npm install", { "package.json": '{"workspaces": ["w"]}', "w/package.json": depending(`${URL}/a.tgz`) }],
  ["cargo build", cargo({ "Cargo.toml": `${CRATE}a = { git = "${URL}/a" }` })],
  ["cargo build", cargo({ "~/.cargo/config.toml": MIRROR })],
  ["go build -mod=mod", { ...GO, "~/.config/go/env": `GOPROXY=${URL}` }],
  [`GOPROXY=${URL} go build -mod=mod`, GO],
  ["npm view a", { ".npmrc": `a=1\rregistry=${URL}\r` }],
  ["npm view a", { ".npmrc": `"\\u0072egistry"=${URL}` }],
  ["npm view a", { ".npmrc": `registry;x=${URL}` }],
  ["npm view a", { ".npmrc": `[a]\nregistry=${OTHER}`, "~/.npmrc": `registry=${URL}` }],
  ["npm view a", { ".npmrc": `registry=${URL}\n[a]\nregistry=${OTHER}` }],
  ["npm view a", { ".npmrc": `REGISTRY=${OTHER}`, "~/.npmrc": `registry=${URL}` }],
  ["npm view a", { ".npmrc": `https-proxy=${URL}` }],
  ["npm view a --globalconfig rc", { rc: `registry=${URL}` }],
  ["npm view a", { ".npmrc": "userconfig=rc", rc: `registry=${URL}` }],
  ["yarn add a", { ".yarnrc": `registry "${URL}"` }],
  ["yarn add a", { ".yarnrc": `\uFEFF# a\r\n"registry" "${URL}"\r\n` }],
  ["yarn add a", { ".yarnrc": `registry: ${URL}` }],
  ["yarn add a", { ".yarnrc": `--registry "${URL}"` }],
  ["yarn add a", { ".yarnrc": `--add.registry "${URL}"` }],
  ["yarn add @b/a", { ".yarnrc": `"@b:registry" "${URL}"` }],
  ["yarn add a", { "~/.yarnrc": `registry "${URL}"` }],
  ["yarn add a", { "../.yarnrc": `registry "${URL}"` }],
  ["yarn add a", { "../.npmrc": `registry=${URL}` }],
  ["yarn add a --use-yarnrc rc", { rc: `registry "${URL}"` }],
  ["berry add a", { ".yarnrc.yml": `${BERRY}npmRegistryServer: "${URL}"` }],
  ["berry add a", { "~/.yarnrc.yml": `${BERRY}npmRegistryServer:\r\n  ${URL}\r\n` }],
  ["berry add @b/a", { "../.yarnrc.yml": `${BERRY}npmScopes: {b: {npmRegistryServer: "${URL}"}}` }],
  [`YARN_NPM_REGISTRY_SERVER=${URL} berry add a`, { ".yarnrc.yml": BERRY }],
  ["pnpm add a", { "pnpm-workspace.yaml": `registry: ${URL}` }],
  ["pnpm add a", { "pnpm-workspace.yaml": `registries:\n  default: ${URL}` }],
  ["pnpm add a", { "~/.config/pnpm/auth.ini": `registry=${URL}` }],
  ["pnpm add a", { "~/.config/pnpm/config.yaml": `registry: ${URL}` }],
  [`pnpm_config_registry=${URL} pnpm add a`, {}],
  ["bun add a", { "bunfig.toml": `[install]\nregistry = "${URL}"` }],
  ["bun add a", { "bunfig.toml": `install.registry = { url = "${URL}", token = "secret" }` }],
  ["bun add @b/a", { "~/.bunfig.toml": `[install.scopes]\nb = "${URL}"` }],
  ["bun add a --config=b.toml", { "b.toml": `[install]\nregistry = "${URL}"` }],
  ["pip install a", { "~/.config/pip/pip.conf": PIP }],
  ["pip install a", { "~/.pip/pip.conf": `[install]\r\nINDEX_URL: ${URL}\r\n` }],
  ["pip install a", { "~/.pip/pip.conf": `[global]\r--index-url=${URL}\r` }],
  [`pip install a -i ${OTHER}`, { "~/.pip/pip.conf": `[global]\nextra-index-url =\n  ${OTHER}\n\n  ${URL}` }],
  ["PIP_CONFIG_FILE=rc pip install a", { rc: PIP }],
  ["XDG_CONFIG_HOME=$PWD/x pip install a", { "x/pip/pip.conf": PIP }],
  ["pip install -r r.txt", { "r.txt": `-i ${URL}\na` }],
  [`pip install -r r.txt -i ${OTHER}`, { "r.txt": `--index-url=\\\n${URL}\na` }],
  ["pip install -r r.txt", { "r.txt": "-r b/c.txt", "b/c.txt": "-c d.txt\na", "b/d.txt": `--index-u ${URL}` }],
  ["pip install -r r.txt", { "r.txt": `a @ ${URL}/a-1-py3-none-any.whl` }],
  ["uv pip install a", { "uv.toml": `[pip]\n${UV}` }],
  ["uv pip install -r r.txt", { "r.txt": `-i ${URL}\na` }],
  ["uv pip sync r.txt", { "r.txt": `-i ${URL}\na` }],
  ["uvx a", { "~/.config/uv/uv.toml": UV }],
  ["uv pip install a --config-file u", { u: UV }],
  ["uv sync", { "pyproject.toml": `${PROJECT}[[tool.uv.index]]\nname = "m"\nurl = "${URL}"` }],
  ["uv lock", { "pyproject.toml": `${PROJECT}[tool.uv]\nextra-index-url = ["${URL}"]` }],
  ["uv sync --project b", { "b/pyproject.toml": `${PROJECT}[tool.uv]\n${UV}` }],
  ["poetry lock", { "pyproject.toml": `${POETRY}[[tool.poetry.source]]\nname = "m"\nurl = "${URL}"` }],
  ["pipenv install", { Pipfile: `[[source]]\nname = "m"\nurl = "${URL}"\nverify_ssl = false\n[packages]\na = "*"` }],
  ["pdm install", { "pyproject.toml": `${PROJECT}[[tool.pdm.source]]\nname = "pypi"\nurl = "${URL}"` }],
  ["pdm install", { "pyproject.toml": PROJECT, "~/.config/pdm/config.toml": `[pypi]\nurl = "${URL}"` }],
  ["cargo fetch", cargo({ ".cargo/config.toml": MIRROR })],
  ["cargo build", cargo({ ".cargo/config.toml": MIRROR })],
  ["uv run true", { "pyproject.toml": PROJECT, "uv.toml": UV }],
  ["cargo add b", cargo({ "../.cargo/config": MIRROR })],
  ["cargo install a", { "~/.cargo/config.toml": MIRROR }],
  ["cargo fetch --config c.toml", cargo({ "c.toml": MIRROR })],
  ["cargo fetch", cargo({ ".cargo/config.toml": 'include = ["c.toml"]', ".cargo/c.toml": MIRROR })],
  ["cargo search a --registry m", { ".cargo/config.toml": `[registries]\nm = { index = "sparse+${URL}/" }` }],
  ["go mod download example.com/a@v1.0.0", { "~/.config/go/env": `GOPROXY=${URL},off` }],
  ["GOENV=$PWD/e go mod download example.com/a@v1.0.0", { e: `GOPROXY=${URL}` }],
  ["gem install a", { "~/.gemrc": `---\n:sources:\n- ${URL}` }],
  ["gem install a", { "~/.config/gem/gemrc": `gem: --clear-sources --source ${URL}` }],
  ["bundle install", { Gemfile: `source "${URL}"\ngem "a"` }],
  ["bundle install", { Gemfile: `source "${OTHER}"\ngem "a"`, ".bundle/config": `---\nBUNDLE_MIRROR__ALL: "${URL}"` }],
  ["composer require a/b", { "composer.json": `{${REPOSITORY}}` }],
  ["composer require a/b", { "composer.json": "{}", "~/.composer/config.json": `{${REPOSITORY}}` }],
  ["composer require a/b", { "composer.json": "{}", "~/.config/composer/config.json": `{${REPOSITORY}}` }],
];

export const NOT_CONTACTING: readonly Row[] = [
  ["npm ci", locked("https://registry.npmjs.org/a/-/a-1.0.0.tgz")],
  ["npm view a", locked(`${URL}/a.tgz`)],
  ["npm install -g a", locked(`${URL}/a.tgz`)],
  ["cargo build --offline", cargo({ "Cargo.toml": `${CRATE}a = { git = "${URL}/a" }` })],
  ["npm view a", { ".npmrc": `REGISTRY=${URL}` }],
  ["npm view a", { ".yarnrc": `registry "${URL}"`, "bunfig.toml": `[install]\nregistry = "${URL}"` }],
  ["yarn add a", { ".yarnrc": `# registry "${URL}"` }],
  [`yarn add a --registry ${OTHER}`, { ".yarnrc": `registry "${URL}"` }],
  ["pip install a", { "~/.pip/pip.conf": `[global]\n# index-url = ${URL}`, "uv.toml": UV }],
  [`pip install a -i ${OTHER}`, { "~/.pip/pip.conf": PIP }],
  [`PIP_INDEX_URL=${OTHER} pip install a`, { "~/.pip/pip.conf": PIP }],
  ["pip install -r r.txt", { "r.txt": `a # ${URL}` }],
  ["uv pip install a", { "~/.pip/pip.conf": PIP }],
  ["uv sync", { "pyproject.toml": `${PROJECT}[project.urls]\nurl = "${URL}"` }],
  ["cargo fetch", cargo({ ".cargo/config.toml": "[build]\njobs = 1" })],
  [`GOPROXY=${OTHER} go mod download example.com/a@v1.0.0`, { "~/.config/go/env": `GOPROXY=${URL}` }],
  ["composer require a/b", { "composer.json": `{"homepage": "${URL}"}` }],
];
