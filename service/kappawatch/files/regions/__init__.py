"""Reads files of spans and boxes: tables, brat, CoNLL, COCO, Pascal VOC and CVAT."""
