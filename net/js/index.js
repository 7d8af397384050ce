export { Client } from "./src/client.js";
export { ConnectionError } from "./src/errors.js";
