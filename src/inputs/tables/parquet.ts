import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { sum } from "../../base/collections.js";
import { errorMessage, InputError } from "../../base/errors.js";
import { tooLarge } from "../bytes.js";
import { LIMITS } from "../limits.js";
import { listTable } from "./records.js";
import type { Table } from "./table.js";

export async function parquetTable(path: string, bytes: Buffer): Promise<Table> {
  const file = new Uint8Array(bytes).buffer;
  let records: unknown[];
  try {
    const metadata = parquetMetadata(file);
    const unpacked = sum(metadata.row_groups.map((group) => Number(group.total_byte_size)));
    if (unpacked > LIMITS.bytes) throw tooLarge(path, "unpacks to");
    if (metadata.num_rows > LIMITS.rows) throw new InputError(`${path}: has over ${LIMITS.rows} rows, the limit.`);
    records = await parquetReadObjects({ file, metadata, compressors });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${path}: is a truncated or damaged Parquet file (${errorMessage(error)}). Copy it again.`);
  }
  return listTable(path, records, []);
}
