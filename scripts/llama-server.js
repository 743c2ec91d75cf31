// A real llama-server on loopback, for the benchmark and the tests.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

export async function startLlamaServer(program, model, args, port) {
  const own = port ?? (await freePort());
  const url = `http://127.0.0.1:${own}`;
  const child = spawn(program, ["--model", model, "--host", "127.0.0.1", "--port", String(own), ...args.map(String)], {
    stdio: "ignore",
  });
  const ended = once(child, "close");
  while (
    !(await fetch(`${url}/health`).then(
      ({ ok }) => ok,
      () => false,
    ))
  ) {
    if (await Promise.race([ended, sleep(100)])) throw new Error(`${program} ended before it was ready`);
  }
  return {
    url,
    port: own,
    async kill() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}
