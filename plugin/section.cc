/* The record as assembler text. */
#include "plugin/plugin.h"

namespace
{

const char opening[] = "\t.pushsection " RECORD_SECTION ",\"\",%progbits\n";
const char line_start[] = "\t.ascii \"";
const char closing[] = "\t.byte 0\n\t.popsection\n";

void append_decoded(std::string &record, const char *line)
{
    for (const char *at = line + strlen(line_start); *at && *at != '"'; at++) {
        if (*at == '\\' && strnlen(at, 4) == 4) {
            record += char((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        } else {
            record += *at;
        }
    }
}

} // namespace

std::string assembly_for_record(const std::string &record)
{
    const size_t bytes_per_line = 200;
    std::string text = opening;
    for (size_t start = 0; start < record.size(); start += bytes_per_line) {
        text += line_start;
        for (unsigned char byte : record.substr(start, bytes_per_line)) {
            if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
                text += char(byte);
            else
                text += {'\\', char('0' + (byte >> 6)), char('0' + (byte >> 3 & 7)),
                         char('0' + (byte & 7))};
        }
        text += "\"\n";
    }
    return text + closing;
}

/* The link step forgets its top-level assembly as it writes it out, so the records of its units are
   read back from the output. Under -pipe there are none to read. */
std::string records_in_assembly_output()
{
    std::string records;
    if (!asm_out_file || asm_out_file == stdout || fflush(asm_out_file) != 0)
        return records;
    FILE *output = fopen(asm_file_name, "r");
    if (!output)
        return records;
    char *line = nullptr;
    size_t capacity = 0;
    for (bool inside = false; getline(&line, &capacity, output) > 0;) {
        if (strstr(line, opening)) {
            inside = true;
        } else if (inside && strncmp(line, line_start, strlen(line_start)) == 0) {
            append_decoded(records, line);
        } else if (inside) {
            records += '\0';
            inside = false;
        }
    }
    free(line);
    fclose(output);
    return records;
}
