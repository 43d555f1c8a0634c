// Where each package manager looks for settings.
//
//   ^/a              in the working folder, and in every folder above it
//   $A/a|~/b%20c     the first whose variable is set; `%20` is a space
//   --config         the option's values
//   operands         the lists that `uv pip sync` and `uv pip compile` are given
import * as formats from "./settings-formats.ts";

export interface SettingsFiles {
  readonly format: formats.SettingsFormat;
  readonly places: string;
  /** The options and `$VARIABLE`s under which its `default` is not used. */
  readonly replacedBy?: string;
}

/** `$A|~/b` and a path below it, as one place. */
function below(folder: string, path: string): string {
  return folder
    .split("|")
    .map((one) => `${one}/${path}`)
    .join("|");
}

/** In the user's folder of settings, on each system. */
function ofUser(path: string): string {
  const config = below("$XDG_CONFIG_HOME|~/.config", path);
  return `${config} ~/Library/Application%20Support/${path} $APPDATA/${path}`;
}

const BY_NPM = "--registry $npm_config_registry $NPM_CONFIG_REGISTRY";
export const NPMRC: SettingsFiles = {
  format: formats.NPMRC,
  places: "--userconfig|$npm_config_userconfig|$NPM_CONFIG_USERCONFIG|~/.npmrc",
  replacedBy: BY_NPM,
};
const NPM: SettingsFiles = {
  format: formats.NPMRC,
  places: `--globalconfig|$npm_config_globalconfig|$NPM_CONFIG_GLOBALCONFIG $NVM_BIN/../etc/npmrc
    $NPM_CONFIG_PREFIX/etc/npmrc /usr/etc/npmrc /usr/local/etc/npmrc /opt/homebrew/etc/npmrc $APPDATA/npm/etc/npmrc`,
  replacedBy: BY_NPM,
};
const LISTS: SettingsFiles = {
  format: formats.REQUIREMENTS,
  places: "--requirement --requirements --constraint --constraints --with-requirements",
};
const PIP: SettingsFiles = {
  format: formats.PIP_CONF,
  places: `$PIP_CONFIG_FILE $VIRTUAL_ENV/pip.conf .venv/pip.conf venv/pip.conf ${ofUser("pip/pip.conf")} ~/.pip/pip.conf
    $APPDATA/pip/pip.ini ~/pip/pip.ini /etc/pip.conf /etc/xdg/pip/pip.conf`,
  replacedBy: "--index-url $PIP_INDEX_URL",
};
const PYPROJECT: SettingsFiles = { format: formats.PYPROJECT, places: "^/pyproject.toml --project/pyproject.toml" };

/** By manager. All that use npm's registry also read the project's `.npmrc` and then `NPMRC`. */
export const SETTINGS_FILES: Readonly<Record<string, readonly SettingsFiles[]>> = {
  npm: [NPM],
  yarn: [
    NPM,
    { format: formats.YARNRC, places: "^/.yarnrc ~/.yarnrc --use-yarnrc", replacedBy: "--registry" },
    { format: formats.YARNRC_YML, places: "^/.yarnrc.yml ~/.yarnrc.yml $YARN_RC_FILENAME" },
  ],
  pnpm: [
    { ...NPM, places: `${ofUser("pnpm/rc")} ${ofUser("pnpm/auth.ini")} ~/Library/Preferences/pnpm/rc ${NPM.places}` },
    { format: formats.PNPM_YAML, places: `^/pnpm-workspace.yaml ${ofUser("pnpm/config.yaml")}` },
  ],
  bun: [{ format: formats.BUNFIG, places: "^/bunfig.toml --config ~/.bunfig.toml $XDG_CONFIG_HOME/.bunfig.toml" }],
  pip: [PIP, LISTS],
  pipx: [PIP],
  uv: [
    {
      format: formats.UV_TOML,
      places: `--config-file $UV_CONFIG_FILE ^/uv.toml --project/uv.toml ${ofUser("uv/uv.toml")} /etc/uv/uv.toml`,
    },
    PYPROJECT,
    LISTS,
    { ...LISTS, places: "operands" },
  ],
  poetry: [PYPROJECT],
  pdm: [PYPROJECT, { format: formats.PDM_TOML, places: `--config ^/pdm.toml ${ofUser("pdm/config.toml")}` }],
  pipenv: [{ format: formats.PIPFILE, places: "$PIPENV_PIPFILE ^/Pipfile" }, LISTS],
  cargo: [
    {
      format: formats.CARGO_CONFIG,
      places: `--config ^/.cargo/config ^/.cargo/config.toml ${below("$CARGO_HOME|~/.cargo", "config")}
        ${below("$CARGO_HOME|~/.cargo", "config.toml")}`,
    },
  ],
  go: [{ format: formats.GO_ENV, places: `$GOENV ${ofUser("go/env")}`, replacedBy: "$GOPROXY" }],
  gem: [{ format: formats.GEMRC, places: `--config-file $GEMRC ~/.gemrc ${ofUser("gem/gemrc")} /etc/gemrc` }],
  bundle: [
    { format: formats.GEMFILE, places: "--gemfile $BUNDLE_GEMFILE ^/Gemfile ^/gems.rb" },
    { format: formats.BUNDLE_CONFIG, places: "$BUNDLE_APP_CONFIG/config ^/.bundle/config ~/.bundle/config" },
  ],
  composer: [
    {
      format: formats.COMPOSER,
      places: `$COMPOSER|composer.json $COMPOSER_HOME/config.json ~/.composer/config.json
        ${ofUser("composer/config.json")}`,
    },
  ],
};
