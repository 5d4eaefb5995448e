// Stands in for @types/papaparse in tsconfig.shared.json, because that package brings in all of Node.js's globals.
interface Result<Data> {
  data: Data;
  errors: unknown[];
  meta: { cursor: number };
}

declare const Papa: {
  parse<Row>(
    text: string,
    options: {
      delimiter: string;
      newline: string;
      preview?: number;
      fastMode?: boolean;
      step?(result: Result<Row>): void;
    },
  ): Result<Row[]>;
};
export default Papa;
