import type { JsonObject } from '../../addon';
import { changeRecord } from './ruby';

// Fluentd's own JSON parser is of no use here: it makes a record of each item of a list, drops a line whose `time` it
// cannot read, and lets any key replace the pod's metadata.

/** The key of the line, which is `log` under Docker. */
const LINE_KEY = `key = record.key?('log') ? 'log' : 'message'`;

/**
 * Sets `fields` if the line is one JSON object that Fluentd can buffer and send. With a number out of range or half a
 * surrogate pair it cannot, and would fail on every line in the same chunk.
 */
const READ_FIELDS = String.raw`
  ${LINE_KEY}
  fields = begin
    JSON.parse(record[key], max_nesting: 64).tap { |map| map.to_msgpack; JSON.generate(map) } if record[key].match?(/\A\s*\{/)
  rescue StandardError
    nil
  end`;

/** Bytes that are not UTF-8 would make the parsers and the outputs fail. */
export const VALID_TEXT = changeRecord(`
  ${LINE_KEY}
  record[key] = record[key].dup.force_encoding('UTF-8').scrub if record[key].is_a?(String)`);

/** Puts the fields of a JSON line in its place. One that could pass for the line's origin, time or id gets a prefix. */
export const JSON_FIELDS: JsonObject = changeRecord(String.raw`
  ${READ_FIELDS}
  record.delete(key) if fields && !fields.empty?
  fields&.each do |name, value|
    name = 'app_' + name if name.match?(/\A(\W*kubernetes|@timestamp\z|_)/)
    name = 'app_' + name while record.key?(name)
    record[name] = value
  end`);

/** Lucene refuses a term of more than 32 KB, and a character takes up to four bytes. */
const LONGEST_NAME = 256;
const LONGEST_VALUE = 4096;

/**
 * Keeps the line, and adds its fields under `app` as text, with `_` between the steps of a path. No line can then
 * give a field another type. OpenSearch's plugin sends a record through the filters again when it retries, which changes nothing.
 */
export const JSON_FIELDS_AS_TEXT: JsonObject = changeRecord(`
  ${READ_FIELDS}
  flat = {}
  add = lambda do |path, value|
    if value.is_a?(Hash) then value.each { |name, inner| add.call(path + [name], inner) }
    elsif value.is_a?(Array) then value.each { |inner| add.call(path, inner) }
    elsif !value.nil? then (flat[path.join('_').gsub(/[.=[:space:]]|\\A\\z/, '_')[0, ${LONGEST_NAME}]] ||= []) << value.to_s[0, ${LONGEST_VALUE}]
    end
  end
  add.call([], fields)
  record['app'] = flat.transform_values { |all| all.one? ? all.first : all } unless flat.empty?`);
