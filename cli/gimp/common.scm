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
          (if (true? (gimp-drawable-has-alpha (car layers))) 1 0) (length layers)
          (if (member "icc-profile" (parasites-of image)) 1 0))))

; Evaluates what the command sends, until the pipe closes. session.c defines its path.
(define (serve)
  (let ((port (open-input-file requests-path)))
    (let loop ()
      (tell "finished")
      (let ((request (read port)))
        (if (not (eof-object? request))
            (let ((failure (try (lambda () (eval request (interaction-environment))))))
              (if failure (apply tell "failed" failure))
              (loop)))))))

; What follows is for document.c.

(define document #f)

(define (close-document)
  (for-each gimp-image-delete (last-as-list (list-images))))

; The flags are symbols that document.c explains.
(define (open-document path format flags)
  (define (flag? name) (memq name flags))
  (close-document)
  (set! document (load-image path (if (flag? 'composite) 'merged-psd format)))
  (gimp-image-undo-disable document)
  (if (flag? 'upright) (turn-upright document))
  (if (flag? 'merge) (merge-visible document))
  (gimp-selection-none document)
  (describe "loaded" document))

(define (drop-palette)
  (gimp-image-convert-rgb document))

(define (pass-layer procedure index path)
  (call-on-layer procedure document (list-ref (leaves-of (layers-of document)) index) path))

(define (save-document path format quality)
  (save-image document path format quality))

(define (read-back path format)
  (let ((image (load-image path format)))
    (describe "saved" image)
    (gimp-image-delete image)))

(define (merge-visible image)
  (gimp-layer-resize-to-image-size (car (gimp-image-merge-visible-layers image CLIP-TO-IMAGE)))
  (for-each (lambda (layer)
              (if (not (true? (gimp-item-get-visible layer))) (gimp-image-remove-layer image layer)))
            (layers-of image)))

(define (put-on-white)
  (gimp-context-set-background '(255 255 255))
  (gimp-image-flatten document))

(define (check-procedure name)
  (or (defined? (string->symbol name)) (begin (tell "no-procedure" name) #f)))

; Tells the event, followed by the error if the filter fails on a small picture.
(define (check-run event run-filter)
  (let* ((image (car (gimp-image-new 64 64 RGB)))
         (layer (new-layer image)))
    (gimp-image-insert-layer image layer 0 0)
    (apply tell event (or (try (lambda () (run-filter image layer))) '()))
    (gimp-image-delete image)))
