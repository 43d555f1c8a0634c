/** `.ci/run` names the oldest release that it can get of each line in `engines`. */
export const NODES = [process.execPath, ...(process.env.TEST_NODES?.split(":").filter(Boolean) ?? [])];
