; What the command's scripts call. gimp2.scm or gimp3.scm comes first.

; Sends the command an event, in order with GIMP's own messages.
(define (tell . words)
  (define (text word)
    (cond ((string? word) word) ((number? word) (number->string word))
          ((symbol? word) (symbol->string word)) (else "")))
  (define (on-one-line line)
    (list->string (map (lambda (c) (if (char=? c #\newline) #\space c)) (string->list line))))
  (gimp-message
    (on-one-line
      (apply string-append "@gpu-filters" (map (lambda (w) (string-append " " (text w))) words)))))

; Returns #f if all went well, or else the words of the error.
(define (try thunk)
  (call/cc (lambda (return)
             (set! *error-hook* (lambda words (return words)))
             (thunk)
             #f)))

(define (true? answer)
  (not (member (car answer) '(0 #f))))

(define (layers-of image)
  (last-as-list (gimp-image-get-layers image)))

(define (leaves-of layers)
  (apply append (map (lambda (layer)
                       (if (true? (gimp-item-is-group layer))
                           (leaves-of (last-as-list (gimp-item-get-children layer)))
                           (list layer)))
                     layers)))

(define (last-as-list answer)
  (vector->list (car (reverse answer))))

(define (describe event image)
  (let ((layers (leaves-of (layers-of image))))
    (tell event (base-type image) (car (gimp-image-get-precision image))
          (if (true? (gimp-drawable-has-alpha (car layers))) 1 0) (length layers))))

(define (delete-images)
  (for-each gimp-image-delete (last-as-list (list-images))))

; The flags are symbols that task.c explains. The output is #f if no pixel changes.
(define (filter-file input output format quality run-filters flags)
  (define (flag? name) (memq name flags))
  (define (work)
    (let ((image (load-image input)))
      (gimp-image-undo-disable image)
      (if (flag? 'upright) (turn-upright image))
      (if (flag? 'merge) (merge-visible image))
      (describe "loaded" image)
      (if (or (flag? 'layers) (= (length (layers-of image)) 1))
          (begin
            (gimp-selection-none image)
            (if (= (base-type image) INDEXED)
                ((if (flag? 'grey) gimp-image-convert-grayscale gimp-image-convert-rgb) image))
            (for-each (lambda (layer) (run-filters image layer)) (leaves-of (layers-of image)))
            (tell "filtered")
            (if (flag? 'opaque) (put-on-white image))
            (if output (save-image image output format quality))
            (if (flag? 'verify) (describe "saved" (load-image output)))))))
  (tell "begin")
  (let ((failure (try work)))
    (try delete-images)
    (if failure (apply tell "failed" failure) (tell "done"))))

(define (merge-visible image)
  (gimp-layer-resize-to-image-size (car (gimp-image-merge-visible-layers image CLIP-TO-IMAGE)))
  (for-each (lambda (layer)
              (if (not (true? (gimp-item-get-visible layer))) (gimp-image-remove-layer image layer)))
            (layers-of image)))

(define (put-on-white image)
  (if (true? (gimp-drawable-has-alpha (car (layers-of image))))
      (begin (gimp-context-set-background '(255 255 255))
             (gimp-image-flatten image))))

(define (check-procedure name)
  (or (defined? (string->symbol name)) (begin (tell "no-procedure" name) #f)))

; Tells the event, followed by the error if the filter fails on a small picture.
(define (check-run event run-filter)
  (let* ((image (car (gimp-image-new 64 64 RGB)))
         (layer (new-layer image)))
    (gimp-image-insert-layer image layer 0 0)
    (apply tell event (or (try (lambda () (run-filter image layer))) '()))
    (gimp-image-delete image)))
