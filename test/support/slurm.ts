// Debian's Slurm as a cluster of one node, on loopback, in a folder of its own.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../scripts/llama-server.js";

export async function until(isDone) {
  while (!isDone()) await sleep(50);
}

export async function startSlurm() {
  const folder = mkdtempSync(join(tmpdir(), "slurm-")); // Its configuration cannot hold a space.
  const at = (name) => join(folder, name);
  const { username } = userInfo();
  const settings = `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${await freePort()}
SlurmdPort=${await freePort()}
SlurmUser=${username}
SlurmdUser=${username}
AuthInfo=socket=${at("munge.socket")}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation=${at("state")}
SlurmdSpoolDir=${at("spool")}
SlurmctldPidFile=${at("slurmctld.pid")}
SlurmdPidFile=${at("slurmd.pid")}
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
`;
  writeFileSync(at("slurm.conf"), settings);
  writeFileSync(at("munge.key"), randomBytes(128), { mode: 0o600 });
  const env = { ...process.env, SLURM_CONF: at("slurm.conf"), PATH: `${process.env.PATH}:/usr/sbin` };
  const daemon = (program, ...args) => spawn(program, args, { env, cwd: folder, stdio: "ignore" });
  const command = (program, ...args) => execFileSync(program, args, { env, encoding: "utf8" }).trim();
  const munge = ["key", "socket", "pid", "seed"].map(
    (name) => `--${name === "socket" ? name : `${name}-file`}=${at(`munge.${name}`)}`,
  );
  const daemons = [daemon("munged", "-F", "-f", ...munge)];
  await until(() => existsSync(at("munge.socket")));
  daemons.push(daemon("slurmctld", "-D"), daemon("slurmd", "-D", "-N", "localhost"));
  await until(() => command("sinfo", "--noheader", "--format=%T") === "idle");
  return {
    env,
    command,
    drained: () => until(() => command("squeue", "--noheader") === ""),
    stop() {
      command("scancel", "--partition=all");
      for (const each of daemons) each.kill("SIGKILL");
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
